import { verify } from 'node:crypto';
import type { VerifySignature } from '../../evidence';

const KEY_BYTES = 32;

// Node takes no raw keys, so each is wrapped in its fixed DER prefix from RFC 8410.
const SPKI_PREFIX = Buffer.from('302a300506032b6570032100', 'hex');

export const verifyEd25519: VerifySignature = (publicKey, message, signature) => {
  if (publicKey.length !== KEY_BYTES) return false;
  const der = Buffer.concat([SPKI_PREFIX, publicKey]);
  return verify(null, message, { key: der, format: 'der', type: 'spki' }, signature);
};
