import { Injectable } from '@nestjs/common';
import {
  consistencyPlan,
  type ExportHeader,
  Frontier,
  frontierNodes,
  HASH_BYTES,
  inclusionPlan,
  toBase64,
  verifyConsistency,
  verifyInclusion,
} from '../evidence';
import { invalidField, Refusal } from '../infra/common';
import { nodeHashes } from '../infra/crypto';
import { Database, only, type Reader, SNAPSHOT, sql } from '../infra/db';
import { lastCheckpoint, replaceNote, sealedBefore } from './checkpoints.repository';
import type { LogLeaf } from './log-leaf.entity';
import { type LogId, roundLogOf } from './logs';
import { SignerService } from './signer.service';
import { asBase64, nodesAt, proofFor } from './stored-tree';

/** Checkpoints and proofs of what has been sealed. */
@Injectable()
export class SealedLogService {
  constructor(
    private readonly database: Database,
    private readonly signer: SignerService,
  ) {}

  /** The checkpoint of this size, or the latest if no size is given. */
  async checkpoint(log: LogId, size?: number, from: Reader = this.database) {
    const [row] = await from.rows(lastCheckpoint(log, size));
    return this.signer.asStored(log, row ?? null);
  }

  /** The latest checkpoint, and the time before which nothing is missing from it. */
  getLatest(log: LogId): Promise<Pick<ExportHeader, 'checkpoint' | 'sealedBefore'>> {
    return this.database.transaction(SNAPSHOT, async (tx) => ({
      checkpoint: await this.checkpoint(log, undefined, tx),
      ...only(await tx.rows(sealedBefore(log))),
    }));
  }

  async proveInclusion(operatorId: string, roundId: string) {
    const log = roundLogOf(operatorId);
    const [leaf] = await this.database.rows(sql<LogLeaf>`
      SELECT * FROM log_leaves WHERE operator_id = ${operatorId} AND round_id = ${roundId}`);
    const checkpoint = await this.checkpoint(log);
    if (!leaf || leaf.index < 0 || leaf.index >= checkpoint.size) {
      throw new Refusal('not_sealed', 'A round enters the log within two seconds of its end.');
    }
    const { index, hashes } = leaf;
    const proof = await proofFor(this.database, log, inclusionPlan(index, checkpoint.size));
    const leafHash = toBase64(Buffer.from(hashes, 'hex').subarray(0, HASH_BYTES));
    return { index, leafHash, proof: asBase64(proof), checkpoint };
  }

  /** The size and root of the latest checkpoint, or null if no server signed that checkpoint. */
  async verifyLatest(from: Reader, log: LogId) {
    return this.signer.verify(log, await this.checkpoint(log, undefined, from));
  }

  /** Whether the latest checkpoint is genuine and includes this leaf. */
  async holds(from: Reader, log: LogId, leaf: { index: number; hash: Uint8Array }) {
    const head = await this.verifyLatest(from, log);
    if (!head || leaf.index < 0 || leaf.index >= head.size) return { head, isHeld: false };
    const proof = await proofFor(from, log, inclusionPlan(leaf.index, head.size));
    return { head, isHeld: verifyInclusion(nodeHashes, leaf, head, proof) };
  }

  /** The same for a run of leaves that begins at `fromIndex`. One proof serves them all. */
  async holdsAll(
    from: Reader,
    log: LogId,
    fromIndex: number,
    hashes: Uint8Array[],
  ): Promise<boolean> {
    const head = await this.verifyLatest(from, log);
    if (!head || fromIndex < 0 || fromIndex + hashes.length > head.size) return false;
    const tree = Frontier.load(
      nodeHashes,
      fromIndex,
      await nodesAt(from, log, frontierNodes(fromIndex)),
    );
    for (const hash of hashes) tree.append(hash);
    const proof = await proofFor(from, log, consistencyPlan(tree.size, head.size));
    return verifyConsistency(nodeHashes, { size: tree.size, root: tree.root() }, head, proof);
  }

  /** Signs the latest checkpoint with the current key, and returns its size. Returns null if that checkpoint is forged. */
  async signAgain(tx: Reader, log: LogId): Promise<number | null> {
    const head = await this.verifyLatest(tx, log);
    if (!head) return null;
    await tx.rows(replaceNote(log, head.size, this.signer.sign(log, head).note));
    return head.size;
  }

  async proveConsistency(log: LogId, sizes: { fromSize: number; toSize?: number }) {
    const { size } = await this.checkpoint(log);
    const { fromSize, toSize = size } = sizes;
    checkSealed(log, size, Math.max(fromSize, toSize));
    if (fromSize > toSize) throw invalidField('fromSize', 'must not be above toSize');
    const proof = await proofFor(this.database, log, consistencyPlan(fromSize, toSize));
    return { fromSize, toSize, proof: asBase64(proof) };
  }

  /** The roots of the complete subtrees over the first `size` leaves. */
  async getFrontier(log: LogId, size: number): Promise<string[]> {
    const addresses = frontierNodes(size);
    return asBase64(addresses.map(await nodesAt(this.database, log, addresses)));
  }
}

export function checkSealed({ name }: LogId, size: number, wanted: number): void {
  if (wanted <= size) return;
  const holds =
    name === 'books' ? `The books hold ${size} entries` : `The log holds ${size} rounds`;
  throw new Refusal('not_sealed', `${holds}, not ${wanted}.`);
}
