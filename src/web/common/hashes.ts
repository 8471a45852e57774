import { hmac } from '@noble/hashes/hmac';
import { sha256 } from '@noble/hashes/sha2';
import type { Hashes } from '../../game/fairness';

/** WebCrypto's hashes are asynchronous, and missing from a page served over plain HTTP. */
export const browserHashes: Hashes = {
  sha256: (data) => sha256(data),
  hmacSha256: (key, text) => hmac(sha256, key, text),
};
