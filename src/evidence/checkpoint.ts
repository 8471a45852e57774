import type { Hashes } from '../fairness/hashes';
import { toHex } from '../fairness/seeds';
import { concatBytes, fromBase64, hashFromBase64, sameBytes, toBase64 } from './bytes';
import type { TreeHead } from './proofs';
import { isCount } from './tree';

export interface Signer {
  publicKey: Uint8Array;
  sign(message: Uint8Array): Uint8Array;
}

export type VerifySignature = (
  publicKey: Uint8Array,
  message: Uint8Array,
  signature: Uint8Array,
) => boolean;

export interface Checkpoint extends TreeHead {
  origin: string;
}

/** As the API serves it. Only `note` is signed; the rest repeats it for convenience. */
export interface SignedCheckpoint {
  size: number;
  rootHash: string;
  note: string;
  verifierKey: string;
}

export interface VerifierKey {
  origin: string;
  keyId: Uint8Array;
  publicKey: Uint8Array;
}

const ED25519 = 0x01;
const PUBLIC_KEY_BYTES = 32;
const KEY_ID_BYTES = 4;

const ORIGIN = /^[^\s+\p{Cc}]+$/u;
const NOTE = /^(.+)\n(0|[1-9][0-9]*)\n(.+)\n\n(?:— \S+ \S+\n)+$/;
const VERIFIER_KEY = /^([^+]+)\+[0-9a-f]{8}\+(.+)$/;

const utf8 = new TextEncoder();

export const originOf = (operator: string): string => `ventuno/${operator}`;

export const verifierKeyOf = (hashes: Hashes, origin: string, publicKey: Uint8Array): string =>
  [
    origin,
    toHex(keyIdOf(hashes, origin, publicKey)),
    toBase64(concatBytes([ED25519], publicKey)),
  ].join('+');

/** Null unless it is an Ed25519 key whose id fits its origin and bytes. */
export function parseVerifierKey(hashes: Hashes, text: string): VerifierKey | null {
  const [, origin = '', encoded = ''] = VERIFIER_KEY.exec(text) ?? [];
  const publicKey = fromBase64(encoded)?.subarray(1);
  if (!ORIGIN.test(origin) || publicKey?.length !== PUBLIC_KEY_BYTES) return null;
  if (verifierKeyOf(hashes, origin, publicKey) !== text) return null;
  return { origin, keyId: keyIdOf(hashes, origin, publicKey), publicKey };
}

export function signCheckpoint(
  hashes: Hashes,
  signer: Signer,
  checkpoint: Checkpoint,
): SignedCheckpoint {
  const { origin, size, root } = checkpoint;
  if (!ORIGIN.test(origin)) throw new RangeError(`the origin "${origin}" holds a space or a plus`);
  const body = bodyOf(checkpoint);
  const keyId = keyIdOf(hashes, origin, signer.publicKey);
  const signature = toBase64(concatBytes(keyId, signer.sign(utf8.encode(body))));
  return {
    size,
    rootHash: toBase64(root),
    note: `${body}\n— ${origin} ${signature}\n`,
    verifierKey: verifierKeyOf(hashes, origin, signer.publicKey),
  };
}

/** What a note claims, or null if it is not one. This does not check the signature. */
export function parseNote(note: string): Checkpoint | null {
  const [, origin = '', digits, rootHash] = NOTE.exec(note) ?? [];
  const size = Number(digits);
  const root = hashFromBase64(rootHash);
  return root && ORIGIN.test(origin) && isCount(size) ? { origin, size, root } : null;
}

/** The checkpoint, if this key signed it. Other signatures, such as a witness's, are ignored. */
export function verifyNote(
  verify: VerifySignature,
  key: VerifierKey,
  note: string,
): Checkpoint | null {
  const checkpoint = parseNote(note);
  if (checkpoint?.origin !== key.origin) return null;
  const body = bodyOf(checkpoint);
  const isSigned = note
    .slice(body.length + 1)
    .split('\n')
    .some((line) => {
      const [, name, encoded = ''] = line.split(' ');
      const bytes = name === key.origin && fromBase64(encoded);
      if (!bytes || !sameBytes(bytes.subarray(0, KEY_ID_BYTES), key.keyId)) return false;
      return verify(key.publicKey, utf8.encode(body), bytes.subarray(KEY_ID_BYTES));
    });
  return isSigned ? checkpoint : null;
}

const bodyOf = ({ origin, size, root }: Checkpoint): string =>
  `${origin}\n${size}\n${toBase64(root)}\n`;

const keyIdOf = (hashes: Hashes, origin: string, publicKey: Uint8Array): Uint8Array =>
  hashes
    .sha256(concatBytes(utf8.encode(`${origin}\n`), [ED25519], publicKey))
    .subarray(0, KEY_ID_BYTES);
