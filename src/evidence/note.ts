import { type Hashes, toHex } from '../game/fairness';
import { concatBytes, fromBase64, sameBytes, toBase64 } from './bytes';

// C2SP signed notes: a text, an empty line, and a line for each signature.

export interface SigningKey {
  publicKey: Uint8Array;
  sign(message: Uint8Array): Uint8Array;
}

export type VerifySignature = (
  publicKey: Uint8Array,
  message: Uint8Array,
  signature: Uint8Array,
) => boolean;

export interface VerifierKey {
  /** The key's name. An operator's key is named after its round log. */
  origin: string;
  keyId: Uint8Array;
  publicKey: Uint8Array;
}

/** The signature types of C2SP. A witness's cosignature also signs its time. */
const ED25519 = 0x01;
export const COSIGNATURE = 0x04;

export const KEY_NAME = /^[^\s+\p{Cc}]+$/u;

const PUBLIC_KEY_BYTES = 32;
const KEY_ID_BYTES = 4;
const SIGNATURE_LINES = /^(?:— \S+ \S+\n)+$/;
const VERIFIER_KEY = /^([^+]+)\+[0-9a-f]{8}\+(.+)$/;

export const utf8 = new TextEncoder();

export const namedKey = (
  hashes: Hashes,
  origin: string,
  publicKey: Uint8Array,
  type = ED25519,
): VerifierKey => ({
  origin,
  keyId: hashes
    .sha256(concatBytes(utf8.encode(`${origin}\n`), [type], publicKey))
    .subarray(0, KEY_ID_BYTES),
  publicKey,
});

export const verifierKeyOf = (
  hashes: Hashes,
  origin: string,
  publicKey: Uint8Array,
  type = ED25519,
): string =>
  [
    origin,
    toHex(namedKey(hashes, origin, publicKey, type).keyId),
    toBase64(concatBytes([type], publicKey)),
  ].join('+');

/** Null unless it is an Ed25519 key of this type whose id fits its name and bytes. */
export function parseVerifierKey(hashes: Hashes, text: string, type = ED25519): VerifierKey | null {
  const [, origin = '', encoded = ''] = VERIFIER_KEY.exec(text) ?? [];
  const publicKey = fromBase64(encoded)?.subarray(1);
  if (!KEY_NAME.test(origin) || publicKey?.length !== PUBLIC_KEY_BYTES) return null;
  if (verifierKeyOf(hashes, origin, publicKey, type) !== text) return null;
  return namedKey(hashes, origin, publicKey, type);
}

export function signNote(signer: SigningKey, key: VerifierKey, text: string): string {
  const signature = toBase64(concatBytes(key.keyId, signer.sign(utf8.encode(text))));
  return `${text}\n— ${key.origin} ${signature}\n`;
}

/** Returns null if the text is not a note. This checks no signature. */
export function textOfNote(note: string): string | null {
  const end = note.lastIndexOf('\n\n') + 1;
  return end > 0 && SIGNATURE_LINES.test(note.slice(end + 1)) ? note.slice(0, end) : null;
}

/** Finds the signature lines that name the key. `bytes` is what follows the key's id. */
export const signaturesOf = (key: VerifierKey, lines: string) =>
  lines.split('\n').flatMap((line) => {
    const [dash, name, encoded = '', more] = line.split(' ');
    const bytes = dash === '—' && name === key.origin && more === undefined && fromBase64(encoded);
    if (!bytes || !sameBytes(bytes.subarray(0, KEY_ID_BYTES), key.keyId)) return [];
    return { line: `${line}\n`, bytes: bytes.subarray(KEY_ID_BYTES) };
  });

/** The note's text, if this key signed it. Other signatures, such as a witness's, are ignored. */
export function signedText(verify: VerifySignature, key: VerifierKey, note: string): string | null {
  const text = textOfNote(note);
  if (text === null) return null;
  const isSigned = signaturesOf(key, note.slice(text.length)).some(({ bytes }) =>
    verify(key.publicKey, utf8.encode(text), bytes),
  );
  return isSigned ? text : null;
}
