import { hashFromBase64, sameBytes, toBase64 } from '../evidence/bytes';
import {
  type Checkpoint,
  originOf,
  parseNote,
  parseVerifierKey,
  type VerifierKey,
  verifierKeyOf,
  verifyNote,
} from '../evidence/checkpoint';
import { type ExportHeader, type ExportLine, isPartial } from '../evidence/export';
import { leafHashOf } from '../evidence/leaf';
import { verifyConsistency, verifyInclusion } from '../evidence/proofs';
import { differs, misfit, show } from '../evidence/replay/discrepancy';
import { Frontier } from '../evidence/tree';
import { verifyEd25519 } from '../platform/ed25519';
import { nodeHashes } from '../platform/node-hashes';
import { UsageError } from '../platform/usage-error';
import { type Fault, fault } from './finding';
import type { KeptCheckpoint } from './kept-checkpoint';

/** What the auditor had before the export came. */
export interface Trust {
  key?: VerifierKey;
  since?: KeptCheckpoint;
}

/** Ties an export's records to its checkpoint, and that to the auditor's key and checkpoint. */
export class CheckpointCheck {
  /** As the note has it, or as the header does if the note cannot be read. */
  readonly checkpoint: Checkpoint;
  private readonly key: VerifierKey | null;
  /** Only a whole export rebuilds the tree. */
  private readonly tree: Frontier | null;
  private rootAtSince: Uint8Array | undefined;

  constructor(
    private readonly header: ExportHeader,
    private readonly trust: Trust,
  ) {
    const { note, size, rootHash, verifierKey } = header.checkpoint;
    this.key = trust.key ?? parseVerifierKey(nodeHashes, verifierKey);
    const root = hashFromBase64(rootHash) ?? new Uint8Array(0);
    this.checkpoint = parseNote(note) ?? { origin: this.key?.origin ?? '', size, root };
    this.tree = isPartial(header.filter) ? null : Frontier.empty(nodeHashes);
    this.noteRootAtSince();
  }

  *ofHeader(): Generator<Fault> {
    yield* this.ofSignature();
    const { since } = this.trust;
    if (!since) return;
    if (!this.isSigned(since.note)) {
      yield fault('consistency', '--since', "the export's key did not sign the kept checkpoint");
    } else if (since.size > this.checkpoint.size) {
      const expected = `at least the kept checkpoint's ${since.size}`;
      const stored = this.checkpoint.size;
      yield misfit('consistency', { field: 'checkpoint.size', expected, stored });
    } else if (!this.tree && !this.provesGrowthFrom(since)) {
      yield notExtended(since);
    }
  }

  *ofLine({ index, record, proof }: ExportLine): Generator<Fault> {
    const { origin } = this.checkpoint;
    if (typeof record.operator !== 'string' || originOf(record.operator) !== origin) {
      const expected = `the operator of ${show(origin)}`;
      yield misfit('log', { field: 'operator', expected, stored: record.operator });
    }
    const hash = leafHashOf(nodeHashes, record);
    if (this.tree) {
      this.tree.append(hash);
      this.noteRootAtSince();
      return;
    }
    const path = proof && decoded(proof);
    if (!path) {
      yield misfit('log', { field: 'proof', expected: 'a list of base64 hashes', stored: proof });
    } else if (!verifyInclusion(nodeHashes, { index, hash }, this.checkpoint, path)) {
      yield fault('log', 'record', 'the signed log does not hold it; it or its proof was altered');
    }
  }

  /** `hasEveryLine` is false when lines are known to be missing or out of place. */
  *ofEnd(hasEveryLine: boolean): Generator<Fault> {
    if (!this.tree) return;
    const root = this.tree.root();
    if (!sameBytes(root, this.checkpoint.root)) {
      const cause = hasEveryLine
        ? 'one was altered. A partial export has a proof for each round, and would show which'
        : 'lines are missing or out of place';
      yield {
        ...fault('log', 'checkpoint.rootHash', `the records do not give the signed root: ${cause}`),
        expected: toBase64(root),
        stored: toBase64(this.checkpoint.root),
      };
    }
    const { since } = this.trust;
    if (!since || since.size > this.checkpoint.size) return;
    if (!this.rootAtSince || !sameBytes(this.rootAtSince, since.root)) yield notExtended(since);
  }

  private *ofSignature(): Generator<Fault> {
    const { note, size, rootHash, verifierKey } = this.header.checkpoint;
    if (!this.key) {
      const [field, expected] = ['checkpoint.verifierKey', 'an Ed25519 verifier key'];
      yield misfit('signature', { field, expected, stored: verifierKey });
      return;
    }
    const keyText = verifierKeyOf(nodeHashes, this.key.origin, this.key.publicKey);
    if (!this.isSigned(note)) {
      yield fault('signature', 'checkpoint.note', `it has no valid signature by ${keyText}`);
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
    return this.key !== null && verifyNote(verifyEd25519, this.key, note) !== null;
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

const notExtended = ({ size }: Checkpoint): Fault =>
  fault('consistency', '--since', `the log does not extend the kept checkpoint of size ${size}`);

function decoded(proof: string[]): Uint8Array[] | null {
  const hashes = proof.map(hashFromBase64);
  return hashes.every((hash) => hash !== null) ? hashes : null;
}
