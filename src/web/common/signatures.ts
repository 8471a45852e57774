import { etc, verify } from '@noble/ed25519';
import { sha512 } from '@noble/hashes/sha2';
import type { VerifySignature } from '../../evidence';

etc.sha512Sync = (...parts) => sha512(etc.concatBytes(...parts));

/** WebCrypto is not used, because it is asynchronous and missing over plain HTTP. */
export const verifyInBrowser: VerifySignature = (publicKey, message, signature) => {
  try {
    return verify(signature, message, publicKey, { zip215: false });
  } catch {
    return false;
  }
};
