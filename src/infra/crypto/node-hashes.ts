import { createHmac, hash } from 'node:crypto';
import type { Hashes } from '../../game/fairness';

/** A digest that comes as text is copied into Node's pool of memory. A `Buffer` of its own would cost twice as much. */
const bytesOf = (digest: string) => Buffer.from(digest, 'binary');

export const nodeHashes: Hashes = {
  sha256: (data) => bytesOf(hash('sha256', data, 'binary')),
  hmacSha256: (key, text) => bytesOf(createHmac('sha256', key).update(text).digest('binary')),
};
