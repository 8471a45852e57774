import {
  type Checkpoint,
  differs,
  hashFromBase64,
  type LogName,
  mismatch,
  parseNote,
  type SignedCheckpoint,
  toBase64,
  type TreeHead,
  verifyConsistency,
  verifyNote,
} from '../../evidence';
import { nodeHashes, verifyEd25519 } from '../../infra/crypto';
import { type Fault, fault } from '../findings';
import type { KeptCheckpoint } from '../input/kept-checkpoint';
import { keyNamedIn, type TrustedKey } from '../trust';

/** What the note claims. If the note cannot be read, the unsigned fields beside it are used. */
export function treeHeadOf(
  { note, size, rootHash }: SignedCheckpoint,
  keys: TrustedKey[],
): Checkpoint {
  const root = hashFromBase64(rootHash) ?? new Uint8Array(0);
  return parseNote(note) ?? { origin: keyNamedIn(keys, note)?.origin ?? '', size, root };
}

/** Checks that a trusted key signed the note, and that the fields beside the note agree with it. */
export function* checkSignature(
  log: LogName,
  signed: SignedCheckpoint,
  keys: TrustedKey[],
): Generator<Fault> {
  const key = keyNamedIn(keys, signed.note);
  if (!key) {
    const [field, expected] = ['checkpoint.verifierKey', 'an Ed25519 verifier key'];
    yield mismatch('signature', { field, expected, stored: signed.verifierKey });
    return;
  }
  const { size, root } = treeHeadOf(signed, keys);
  if (!isSigned(log, signed.note, keys)) {
    yield fault('signature', 'checkpoint.note', `it has no valid signature by ${key.text}`);
  } else if (key.isRetired && size > (key.reach?.[log] ?? -1)) {
    const why = key.reach
      ? `which is good only up to size ${key.reach[log]}`
      : 'and nothing says up to which size that key is good. Give the keys oldest first, and a retired key as KEY@ROUNDS,BOOKS';
    const message = `it is signed by the retired key ${key.text}, ${why}`;
    yield fault('signature', 'checkpoint.note', message);
  }
  const expected = { verifierKey: key.text, size, rootHash: toBase64(root) };
  for (const field of ['verifierKey', 'size', 'rootHash'] as const) {
    if (signed[field] !== expected[field])
      yield differs('signature', `checkpoint.${field}`, expected[field], signed[field]);
  }
}

/** Checks the kept checkpoint. `isExtended` is called only if the log could have grown from it. */
export function* checkConsistency(
  log: LogName,
  head: TreeHead,
  { since, keys }: { since: KeptCheckpoint; keys: TrustedKey[] },
  isExtended: () => boolean,
): Generator<Fault> {
  if (!isSigned(log, since.note, keys)) {
    yield fault('consistency', '--since', "the export's key did not sign the kept checkpoint");
  } else if (since.size > head.size) {
    const expected = `at least the kept checkpoint's ${since.size}`;
    yield mismatch('consistency', { field: 'checkpoint.size', expected, stored: head.size });
  } else if (!isExtended()) yield notExtended(since);
}

/** Verifies a consistency proof. An empty tree, or a tree of the same size, needs no proof. */
export function provesGrowth(from: TreeHead, to: TreeHead, getProof: () => string[]): boolean {
  const proof = from.size === 0 || from.size === to.size ? [] : decodeHashes(getProof());
  return proof !== null && verifyConsistency(nodeHashes, from, to, proof);
}

export const notExtended = ({ size }: TreeHead): Fault =>
  fault('consistency', '--since', `the log does not extend the kept checkpoint of size ${size}`);

export function decodeHashes(texts: string[]): Uint8Array[] | null {
  const hashes = texts.map(hashFromBase64);
  return hashes.every((hash) => hash !== null) ? hashes : null;
}

function isSigned(log: LogName, note: string, keys: TrustedKey[]): boolean {
  const key = keyNamedIn(keys, note);
  return key !== undefined && verifyNote(verifyEd25519, key, note, log) !== null;
}
