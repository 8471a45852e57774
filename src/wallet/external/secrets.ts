import { randomBytes } from 'node:crypto';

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
