import { createHmac, randomBytes } from 'node:crypto';
import { type Outgoing, USER_AGENT } from './outbound';

const PREFIX = 'whsec_';

export const SECRET_FORM = `${PREFIX} followed by 24 to 64 random bytes in base64`;

export const asSecret = (bytes: Buffer): string => PREFIX + bytes.toString('base64');

export const bytesOfSecret = (secret: string): Buffer =>
  Buffer.from(secret.slice(PREFIX.length), 'base64');

export const newSecret = (): string => asSecret(randomBytes(32));

/** Node's decoder skips invalid characters, so the bytes are encoded again and compared with the text. */
export function isSecret(text: string): boolean {
  const bytes = bytesOfSecret(text);
  return bytes.length >= 24 && bytes.length <= 64 && asSecret(bytes) === text;
}

/** Where signed calls go. */
export interface Endpoint {
  url: string;
  secret: string;
}

const timestampOf = (at: Date) => String(Math.floor(at.getTime() / 1000));

/** The specification's own library hashes in JavaScript, which is too slow for every stake. The tests verify with that library. */
export function signatureOf(secret: string, id: string, at: Date, body: string): string {
  const hmac = createHmac('sha256', bytesOfSecret(secret));
  return `v1,${hmac.update(`${id}.${timestampOf(at)}.${body}`).digest('base64')}`;
}

/** Signs a JSON body as Standard Webhooks describes. */
export function signPost(
  { url, secret }: Endpoint,
  id: string,
  body: string,
  now = new Date(),
): Outgoing {
  const headers = {
    'content-type': 'application/json',
    'user-agent': USER_AGENT,
    'webhook-id': id,
    'webhook-timestamp': timestampOf(now),
    'webhook-signature': signatureOf(secret, id, now, body),
  };
  return { url, headers, body };
}
