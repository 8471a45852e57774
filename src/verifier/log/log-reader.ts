import {
  type Checkpoint,
  differs,
  type ExportHeader,
  Frontier,
  isPartial,
  isSelective,
  leafHashOf,
  type Line,
  type LogName,
  mismatch,
  mismatchesInEntry,
  sameBytes,
  show,
  toBase64,
  type TreeHead,
  verifyInclusion,
} from '../../evidence';
import { type Chunks, UsageError } from '../../infra/common';
import { nodeHashes } from '../../infra/crypto';
import { type Fault, fault, type Findings, inLog, type Where } from '../findings';
import { type EntryLine, type LineOf, readHeader, readLines } from '../input/export-reader';
import { named, naming } from '../input/files';
import { CutShort, linesOf } from '../input/lines';
import { replayAhead } from '../threads/replay-ahead';
import { ownKeyOf, type Trust, type TrustedKey } from '../trust';
import { faultsInCosignatures } from './cosignatures';
import {
  checkConsistency,
  checkSignature,
  decodeHashes,
  notExtended,
  provesGrowth,
  treeHeadOf,
} from './tree-head';

/** Reads an export of either log, and checks that its lines are the leaves of the signed tree. */
export class LogReader<Log extends LogName> {
  readonly keys: TrustedKey[];
  readonly head: Checkpoint;
  /** Rebuilt from the lines. Null for a selective export, which has an inclusion proof on each line. */
  readonly tree: Frontier | null = null;
  lineCount = 0;
  private readonly fromIndex: number;
  private nextIndex: number;
  private hasLineFault = false;
  private rootAtSince: Uint8Array | undefined;

  private constructor(
    private readonly log: Log,
    private readonly name: string,
    readonly header: ExportHeader,
    private readonly source: AsyncGenerator<Line, void>,
    readonly trust: Trust,
    readonly findings: Findings,
  ) {
    this.keys = trust.keys ?? ownKeyOf(header.checkpoint);
    this.head = treeHeadOf(header.checkpoint, this.keys);
    this.nextIndex = this.fromIndex = header.filter.fromIndex ?? 0;
    if (isSelective(header.filter)) return;
    this.tree = Frontier.fromSubtrees(
      nodeHashes,
      this.fromIndex,
      decodeHashes(header.frontier ?? []) ?? [],
    );
    if (!this.tree) throw new UsageError(`its frontier is not that of a log of ${this.fromIndex}`);
    this.noteRootAtSince();
  }

  /** `name` is the file or URL that an error names. */
  static open<Log extends LogName>(
    log: Log,
    name: string,
    chunks: Chunks,
    trust: Trust,
    findings: Findings,
  ) {
    return naming(name, async () => {
      const source = linesOf(chunks);
      return new LogReader(log, name, await readHeader(source, log), source, trust, findings);
    });
  }

  /** The caller must give each line to `checkLeaf`. Until then, `tree` holds only the earlier lines. */
  async *lines(threadCount = 0): AsyncGenerator<LineOf[Log], void> {
    try {
      for (const found of this.checkHeader()) this.report(found);
      const source = threadCount > 0 ? replayAhead(this.source, threadCount) : this.source;
      yield* readLines(source, this.log);
    } catch (error) {
      if (!(error instanceof CutShort)) throw named(this.name, error);
      this.report(fault('lines', 'file', `it is cut short at ${error.message}`));
    }
    this.checkCount();
    this.checkRoot();
  }

  checkLeaf({ index, proof, where }: LineOf[Log], hash: Uint8Array): void {
    this.lineCount += 1;
    this.checkOrder(index, where);
    if (this.tree) {
      this.tree.append(hash);
      this.noteRootAtSince();
      return;
    }
    const path = proof && decodeHashes(proof);
    if (!path) {
      const expected = 'a list of base64 hashes';
      this.report(mismatch('log', { field: 'proof', expected, stored: proof }), where);
    } else if (!verifyInclusion(nodeHashes, { index, hash }, this.head, path)) {
      const message = 'the signed log does not hold it; it or its proof was altered';
      this.report(fault('log', 'record', message), where);
    }
  }

  private *checkHeader(): Generator<Fault> {
    const { log, head, keys } = this;
    const { checkpoint, filter } = this.header;
    const { since, witnesses, whole } = this.trust;
    yield* checkSignature(log, checkpoint, keys);
    if (witnesses) yield* faultsInCosignatures(checkpoint.note, witnesses);
    if (since) {
      const isExtended = () =>
        this.rebuilds(since) || provesGrowth(since, head, () => this.getProofFrom(since));
      yield* checkConsistency(log, head, { since, keys }, isExtended);
    }
    if (whole && isPartial(filter))
      yield fault('whole', 'filter', `this is only the part that matches ${show(filter)}`);
  }

  private getProofFrom({ size }: TreeHead): string[] {
    if (this.header.consistency?.fromSize === size) return this.header.consistency.proof;
    throw new UsageError(
      `this partial export has no proof from the kept checkpoint; export it again with sinceSize=${size}`,
    );
  }

  private checkOrder(index: number, where: Where): void {
    const expected = this.nextIndex;
    this.nextIndex = index + 1;
    if (index === expected || (!this.tree && index > expected)) return;
    const cause = index > expected ? 'lines are missing before it' : 'repeated or out of order';
    const found = this.tree
      ? differs('lines', 'index', expected, index)
      : mismatch('lines', { field: 'index', expected: `${expected} or more`, stored: index });
    this.report({ ...found, message: `${found.message} (${cause})` }, where);
  }

  private checkCount(): void {
    const { count } = this.header;
    const signedCount = this.head.size - this.fromIndex;
    if (this.tree && count !== signedCount)
      this.report(differs('lines', 'count', signedCount, count));
    if (this.lineCount === count) return;
    const message = `the header announces ${count} ${this.log === 'books' ? 'entries' : 'rounds'}, and the file holds ${this.lineCount}`;
    this.report(fault('lines', 'count', message, count, this.lineCount));
  }

  private checkRoot(): void {
    if (!this.tree) return;
    const [root, signedRoot] = [toBase64(this.tree.root()), toBase64(this.head.root)];
    if (root !== signedRoot) {
      const hint = this.log === 'rounds' ? '. To find which, verify a partial export' : '';
      const cause = this.hasLineFault
        ? 'lines are missing or out of place'
        : `one was altered${hint}`;
      const message = `the records do not give the signed root: ${cause}`;
      this.report(fault('log', 'checkpoint.rootHash', message, root, signedRoot));
    }
    const { since } = this.trust;
    if (!since || !this.rebuilds(since)) return;
    if (!this.rootAtSince || !sameBytes(this.rootAtSince, since.root))
      this.report(notExtended(since));
  }

  /** Whether the rebuilt tree passes through this size, so that no consistency proof is needed. */
  private rebuilds({ size }: TreeHead): boolean {
    return this.tree !== null && size >= this.fromIndex && size <= this.head.size;
  }

  private noteRootAtSince(): void {
    if (this.tree && this.tree.size === this.trust.since?.size) this.rootAtSince = this.tree.root();
  }

  /** For the books, the one check `books` stands for the checks `signature`, `lines` and `log`. */
  private report(found: Fault, where = inLog(this.log)): void {
    this.hasLineFault ||= found.check === 'lines';
    const isRenamed = this.log === 'books' && ['signature', 'lines', 'log'].includes(found.check);
    if (isRenamed) this.findings.isAsSigned = false;
    this.findings.add(isRenamed ? { ...found, check: 'books' } : found, where);
  }
}

/** Gives the well-formed entries of the books, and reports the others. */
export async function* readEntries(books: LogReader<'books'>): AsyncGenerator<EntryLine, void> {
  for await (const line of books.lines()) {
    books.checkLeaf(line, leafHashOf(nodeHashes, line.entry));
    const malformed = mismatchesInEntry(line.entry);
    for (const each of malformed) books.findings.add(mismatch('books', each), line.where);
    if (malformed.length === 0) yield line;
  }
}
