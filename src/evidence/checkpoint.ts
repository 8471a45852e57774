import type { Hashes } from '../game/fairness';
import { hashFromBase64, toBase64 } from './bytes';
import {
  KEY_NAME,
  namedKey,
  signedText,
  type SigningKey,
  signNote,
  textOfNote,
  type VerifierKey,
  verifierKeyOf,
  type VerifySignature,
} from './note';
import type { TreeHead } from './proofs';
import { isCount } from './tree';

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

/** Each operator has both logs, and one key signs both. */
export const LOG_NAMES = ['rounds', 'books'] as const;
export type LogName = (typeof LOG_NAMES)[number];

const TEXT = /^(.+)\n(0|[1-9][0-9]*)\n(.+)\n$/;

export const originOf = (operator: string): string => `ventuno/${operator}`;

export const originUnder = (keyName: string, log: LogName): string =>
  log === 'books' ? `${keyName}/books` : keyName;

export function signCheckpoint(
  hashes: Hashes,
  signer: SigningKey,
  { origin, size, root }: Checkpoint,
  keyName = origin,
): SignedCheckpoint {
  if (!KEY_NAME.test(origin))
    throw new RangeError(`the origin "${origin}" holds a space or a plus`);
  const rootHash = toBase64(root);
  return {
    size,
    rootHash,
    note: signNote(
      signer,
      namedKey(hashes, keyName, signer.publicKey),
      `${origin}\n${size}\n${rootHash}\n`,
    ),
    verifierKey: verifierKeyOf(hashes, keyName, signer.publicKey),
  };
}

/** Gives what a note claims, or null if the note is not a checkpoint. This does not check the signature. */
export function parseNote(note: string): Checkpoint | null {
  const [, origin = '', digits, rootHash] = TEXT.exec(textOfNote(note) ?? '') ?? [];
  const size = Number(digits);
  const root = hashFromBase64(rootHash);
  return root && KEY_NAME.test(origin) && isCount(size) ? { origin, size, root } : null;
}

/** The checkpoint, if it is of this log and this key signed it. */
export function verifyNote(
  verify: VerifySignature,
  key: VerifierKey,
  note: string,
  log: LogName = 'rounds',
): Checkpoint | null {
  const checkpoint = parseNote(note);
  const isOfLog = checkpoint?.origin === originUnder(key.origin, log);
  return isOfLog && signedText(verify, key, note) !== null ? checkpoint : null;
}
