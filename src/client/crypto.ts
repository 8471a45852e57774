import { etc, verify } from '@noble/ed25519';
import { hmac } from '@noble/hashes/hmac';
import { sha256, sha512 } from '@noble/hashes/sha2';
import type { VerifySignature } from '../evidence';
import { type Hashes, toHex } from '../game/fairness';

// WebCrypto's hashes and signatures are asynchronous, and missing from a page served over plain HTTP.

export const browserHashes: Hashes = {
  sha256: (data) => sha256(data),
  hmacSha256: (key, text) => hmac(sha256, key, text),
};

etc.sha512Sync = (...parts) => sha512(etc.concatBytes(...parts));

export const verifyInBrowser: VerifySignature = (publicKey, message, signature) => {
  try {
    return verify(signature, message, publicKey, { zip215: false });
  } catch {
    return false;
  }
};

export const randomHex = (): string => toHex(crypto.getRandomValues(new Uint8Array(16)));
