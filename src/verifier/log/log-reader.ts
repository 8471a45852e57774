import {
  type Checkpoint,
  differs,
  type ExportHeader,
  type ExportLine,
  Frontier,
  hashFromBase64,
  isSelective,
  type LogName,
  mismatch,
  parseNote,
  sameBytes,
  toBase64,
  verifyConsistency,
  verifyInclusion,
  verifyNote,
} from '../../evidence';
import { UsageError } from '../../infra/common';
import { nodeHashes, verifyEd25519 } from '../../infra/crypto';
import { type Fault, fault } from '../findings';
import type { KeptCheckpoint } from '../input/kept-checkpoint';
import { keyNamedIn, ownKeyOf, type TrustedKey } from '../trust';
import { faultsInCosignatures, type WitnessPolicy } from './cosignatures';

/** What the auditor had before the export came. */
export interface Trust {
  keys?: TrustedKey[];
  since?: KeptCheckpoint;
  witnesses?: WitnessPolicy;
  /** A partial export will not do. */
  whole?: boolean;
}

/** Ties an export's lines to its checkpoint, and that to the auditor's key and checkpoint. */
export class CheckpointCheck {
  /** As the note has it, or as the header does if the note cannot be read. */
  readonly checkpoint: Checkpoint;
  readonly keys: TrustedKey[];
  private readonly key: TrustedKey | undefined;
  /** Null for an export that may skip lines, and has a proof for each. */
  readonly tree: Frontier | null;
  /** How many lines there have been. */
  lines = 0;
  private nextIndex: number;
  private isInOrder = true;
  private rootAtSince: Uint8Array | undefined;

  constructor(
    private readonly header: ExportHeader,
    private readonly trust: Trust,
    private readonly log: LogName = 'rounds',
  ) {
    const { note, size, rootHash } = header.checkpoint;
    this.keys = trust.keys ?? ownKeyOf(header.checkpoint);
    this.key = keyNamedIn(this.keys, note);
    const root = hashFromBase64(rootHash) ?? new Uint8Array(0);
    this.checkpoint = parseNote(note) ?? { origin: this.key?.origin ?? '', size, root };
    this.nextIndex = header.filter.fromIndex ?? 0;
    this.tree = isSelective(header.filter) ? null : treeBefore(header, this.nextIndex);
    this.noteRootAtSince();
  }

  *checkHeader(): Generator<Fault> {
    yield* this.checkSignature();
    const { since, witnesses } = this.trust;
    if (witnesses) yield* faultsInCosignatures(this.header.checkpoint.note, witnesses);
    if (!since) return;
    if (!this.isSigned(since.note)) {
      yield fault('consistency', '--since', "the export's key did not sign the kept checkpoint");
    } else if (since.size > this.checkpoint.size) {
      const expected = `at least the kept checkpoint's ${since.size}`;
      const stored = this.checkpoint.size;
      yield mismatch('consistency', { field: 'checkpoint.size', expected, stored });
    } else if (!this.passes(since) && !this.provesGrowthFrom(since)) {
      yield notExtended(since);
    }
  }

  *checkLeaf({ index, proof }: Omit<ExportLine, 'record'>, hash: Uint8Array): Generator<Fault> {
    this.lines += 1;
    yield* this.checkOrder(index);
    if (this.tree) {
      this.tree.append(hash);
      this.noteRootAtSince();
      return;
    }
    const path = proof && decoded(proof);
    if (!path) {
      yield mismatch('log', { field: 'proof', expected: 'a list of base64 hashes', stored: proof });
    } else if (!verifyInclusion(nodeHashes, { index, hash }, this.checkpoint, path)) {
      yield fault('log', 'record', 'the signed log does not hold it; it or its proof was altered');
    }
  }

  /** `cutAt` says where the file was cut short, if it was. */
  *checkEnd(cutAt?: string): Generator<Fault> {
    const ofLines = [
      ...(cutAt ? [fault('lines', 'file', `it is cut short at ${cutAt}`)] : []),
      ...this.checkCount(),
    ];
    yield* ofLines;
    if (!this.tree) return;
    const root = this.tree.root();
    if (!sameBytes(root, this.checkpoint.root)) {
      const hint =
        this.log === 'rounds'
          ? '. A partial export has a proof for each round, and would show which'
          : '';
      const cause =
        this.isInOrder && ofLines.length === 0
          ? `one was altered${hint}`
          : 'lines are missing or out of place';
      yield {
        ...fault('log', 'checkpoint.rootHash', `the records do not give the signed root: ${cause}`),
        expected: toBase64(root),
        stored: toBase64(this.checkpoint.root),
      };
    }
    const { since } = this.trust;
    if (!since || !this.passes(since)) return;
    if (!this.rootAtSince || !sameBytes(this.rootAtSince, since.root)) yield notExtended(since);
  }

  private *checkOrder(index: number): Generator<Fault> {
    const expected = this.nextIndex;
    this.nextIndex = index + 1;
    if (index === expected || (!this.tree && index > expected)) return;
    this.isInOrder = false;
    const cause = index > expected ? 'lines are missing before it' : 'repeated or out of order';
    const found = this.tree
      ? differs('lines', 'index', expected, index)
      : mismatch('lines', { field: 'index', expected: `${expected} or more`, stored: index });
    yield { ...found, message: `${found.message} (${cause})` };
  }

  private *checkCount(): Generator<Fault> {
    const { count, filter } = this.header;
    const signed = this.checkpoint.size - (filter.fromIndex ?? 0);
    if (this.tree && count !== signed) yield differs('lines', 'count', signed, count);
    if (this.lines === count) return;
    const message = `the header announces ${count} ${this.log === 'books' ? 'entries' : 'rounds'}, and the file holds ${this.lines}`;
    yield { ...fault('lines', 'count', message), expected: count, stored: this.lines };
  }

  /** Whether the tree is rebuilt through that size. */
  private passes({ size }: Checkpoint): boolean {
    return (
      this.tree !== null &&
      size >= (this.header.filter.fromIndex ?? 0) &&
      size <= this.checkpoint.size
    );
  }

  private *checkSignature(): Generator<Fault> {
    const { note, size, rootHash, verifierKey } = this.header.checkpoint;
    if (!this.key) {
      const [field, expected] = ['checkpoint.verifierKey', 'an Ed25519 verifier key'];
      yield mismatch('signature', { field, expected, stored: verifierKey });
      return;
    }
    const { text: keyText, isRetired, reach } = this.key;
    if (!this.isSigned(note)) {
      yield fault('signature', 'checkpoint.note', `it has no valid signature by ${keyText}`);
    } else if (isRetired && this.checkpoint.size > (reach?.[this.log] ?? -1)) {
      const why = reach
        ? `which is good only up to size ${reach[this.log]}`
        : 'and nothing says up to which size that is good. Give the keys oldest first, and a retired one as KEY@ROUNDS,BOOKS';
      yield fault(
        'signature',
        'checkpoint.note',
        `it is signed by the retired key ${keyText}, ${why}`,
      );
    }
    const unsignedCopies = [
      ['verifierKey', keyText, verifierKey],
      ['size', this.checkpoint.size, size],
      ['rootHash', toBase64(this.checkpoint.root), rootHash],
    ] as const;
    for (const [field, expected, stored] of unsignedCopies) {
      if (stored !== expected) yield differs('signature', `checkpoint.${field}`, expected, stored);
    }
  }

  private isSigned(note: string): boolean {
    const key = keyNamedIn(this.keys, note);
    return key !== undefined && verifyNote(verifyEd25519, key, note, this.log) !== null;
  }

  private provesGrowthFrom(since: Checkpoint): boolean {
    const { consistency } = this.header;
    const needsNoProof = since.size === 0 || since.size === this.checkpoint.size;
    if (needsNoProof) return verifyConsistency(nodeHashes, since, this.checkpoint, []);
    if (consistency?.fromSize !== since.size) {
      throw new UsageError(
        `this partial export has no proof from the kept checkpoint; ` +
          `export it again with sinceSize=${since.size}`,
      );
    }
    const proof = decoded(consistency.proof);
    return proof !== null && verifyConsistency(nodeHashes, since, this.checkpoint, proof);
  }

  private noteRootAtSince(): void {
    if (this.tree && this.tree.size === this.trust.since?.size) this.rootAtSince = this.tree.root();
  }
}

function treeBefore({ frontier = [] }: ExportHeader, size: number): Frontier {
  const tree = Frontier.over(nodeHashes, size, decoded(frontier) ?? []);
  if (tree) return tree;
  throw new UsageError(`its frontier is not that of a log of ${size}`);
}

const notExtended = ({ size }: Checkpoint): Fault =>
  fault('consistency', '--since', `the log does not extend the kept checkpoint of size ${size}`);

function decoded(proof: string[]): Uint8Array[] | null {
  const hashes = proof.map(hashFromBase64);
  return hashes.every((hash) => hash !== null) ? hashes : null;
}
