import { hash } from 'node:crypto';
import type { Hashes } from '../../game/fairness';
import { hmacSha256 } from './hmac';

/** By way of text, since `Buffer.from` cuts from a pool where a digest would be allocated alone. */
export const nodeHashes: Hashes = {
  sha256: (data) => Buffer.from(hash('sha256', data, 'binary'), 'binary'),
  hmacSha256: (key, text) => Buffer.from(hmacSha256(key, text, 'binary'), 'binary'),
};
