import { hash } from 'node:crypto';
import type { Hashes } from '../fairness/hashes';
import { hmacSha256 } from './hmac';

// By way of text, since a buffer of its own is slow for Node to allocate.
export const nodeHashes: Hashes = {
  sha256: (data) => Buffer.from(hash('sha256', data), 'hex'),
  hmacSha256: (key, text) => Buffer.from(hmacSha256(key, text), 'hex'),
};
