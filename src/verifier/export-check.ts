import {
  checkRecord,
  type ExportFilter,
  type ExportHeader,
  isPartial,
  isSelective,
  leafHashOf,
  mismatch,
  mismatchesIn,
  mismatchesInRecord,
  optional,
  originOf,
  REPLAY_CHECKS,
  type RoundRecord,
  show,
  TEXT,
  toBase64,
  wholeFrom,
} from '../evidence';
import { nodeHashes } from '../infra/crypto';
import type { AuditSummary } from './audit/summary';
import type { BooksReader } from './cross-check/books-reader';
import { type BooksSummary, CrossCheck, type ResumeState } from './cross-check/cross-check';
import { outsideFilter } from './filter';
import {
  type CheckName,
  type CheckResults,
  type Fault,
  fault,
  type Finding,
  Remarks,
  whereIs,
} from './findings';
import { FingerprintSet } from './fingerprint-set';
import type { NumberedLine } from './input/export-reader';
import { CutShort } from './input/lines';
import { CheckpointCheck, type Trust } from './log/log-reader';
import type { ReceiptsCheck, ReceiptsSummary } from './receipts/receipts-check';

export interface Summary extends CheckResults {
  /** The signature was checked against a key that the auditor gave, and holds. */
  authenticated: boolean;
  partial: boolean;
  filter: ExportFilter;
  checkpoint: { origin: string; size: number; rootHash: string; verifierKey: string };
  rounds: number;
  /** No player sent a seed in these rounds, so the host could have chosen their cards. */
  roundsWithoutClientSeed: number;
  books?: BooksSummary;
  receipts?: ReceiptsSummary;
  audit?: AuditSummary;
}

/** What the rounds are held against, beside their own checkpoint. */
export interface CrossCheckInputs {
  remarks?: Remarks;
  books?: BooksReader;
  receipts?: ReceiptsCheck;
  /** For an audit that goes on from an earlier one. */
  resumeState?: ResumeState;
}

/** Checks an export a line at a time, and keeps only a few bytes of each round. */
export class ExportCheck {
  readonly crossCheck: CrossCheck;
  private readonly signed: CheckpointCheck;
  private readonly remarks: Remarks;
  private readonly receipts: ReceiptsCheck | undefined;
  private readonly seen = { id: new FingerprintSet(), serverSeed: new FingerprintSet() };
  private roundsWithoutClientSeed = 0;

  constructor(
    private readonly header: ExportHeader,
    private readonly trust: Trust,
    private readonly beside: CrossCheckInputs = {},
  ) {
    const { remarks = new Remarks(), books, receipts, resumeState } = beside;
    this.remarks = remarks;
    this.signed = new CheckpointCheck(header, trust);
    this.crossCheck = new CrossCheck(this.signed, header.filter, remarks, books, resumeState);
    this.receipts = receipts;
    books?.onEntry((line) => this.receipts?.checkEntry(line));
  }

  async *findingsIn(
    lines: AsyncIterable<NumberedLine>,
    onLine?: (line: NumberedLine) => void,
  ): AsyncGenerator<Finding> {
    const { remarks, signed, crossCheck, header } = this;
    for (const found of signed.checkHeader()) remarks.fail(found);
    if (this.trust.whole && isPartial(header.filter)) {
      remarks.fail(
        fault('whole', 'filter', `this is only the part that matches ${show(header.filter)}`),
      );
    }
    let cutAt: string | undefined;
    try {
      for await (const line of lines) {
        onLine?.(line);
        await crossCheck.reach(line.index);
        this.checkLine(line);
        for (const finding of remarks.take()) yield finding;
      }
    } catch (error) {
      if (!(error instanceof CutShort)) throw error;
      cutAt = error.message;
    }
    for (const found of signed.checkEnd(cutAt)) remarks.fail(found);
    await crossCheck.end();
    await this.receipts?.end(header, crossCheck.markedAt, this.beside.books?.header);
    yield* remarks.take();
  }

  /** Meaningful once the findings have been read to their end. `others` are checks that the caller made. */
  summary(others: CheckName[] = []): Summary {
    const { origin, size, root } = this.signed.checkpoint;
    const {
      filter,
      checkpoint: { verifierKey },
    } = this.header;
    const { failed } = this.remarks;
    const names = new Set<CheckName>(['signature', 'lines', 'log']);
    if (this.trust.since) names.add('consistency');
    if (this.trust.witnesses) names.add('witnesses');
    if (this.trust.whole) names.add('whole');
    if (isSelective(filter)) names.add('filter');
    for (const name of ['uniqueness', ...REPLAY_CHECKS, ...this.crossCheck.checks] as const)
      names.add(name);
    if (this.receipts) names.add('receipts');
    return {
      ...this.remarks.summarize([...names, ...others]),
      authenticated: this.trust.keys !== undefined && !failed.has('signature'),
      partial: isPartial(filter),
      filter,
      checkpoint: { origin, size, rootHash: toBase64(root), verifierKey },
      rounds: this.signed.lines,
      roundsWithoutClientSeed: this.roundsWithoutClientSeed,
      books: this.crossCheck.summary(),
      receipts: this.receipts?.summary(),
    };
  }

  private checkLine(line: NumberedLine): void {
    const { record } = line;
    const { checks, discrepancies } = checkRecord(nodeHashes, record);
    // A check that another's discrepancy stopped has not passed either.
    for (const { name, ok } of checks) if (!ok) this.remarks.failed.add(name);
    for (const found of [...this.checkAroundRecord(line), ...discrepancies])
      this.remarks.fail(found, whereIs(line));
    if (discrepancies.length > 0 && !isLegible(record)) return;
    if (record.players.every(({ clientSeed }) => clientSeed === null))
      this.roundsWithoutClientSeed += 1;
    this.crossCheck.checkRound(line, discrepancies.length === 0);
    this.receipts?.checkRound(line);
  }

  private *checkAroundRecord(line: NumberedLine): Generator<Fault> {
    const { record } = line;
    const { origin } = this.signed.checkpoint;
    yield* this.signed.checkLeaf(line, leafHashOf(nodeHashes, record));
    if (typeof record.operator !== 'string' || originOf(record.operator) !== origin) {
      const expected = `the operator of ${show(origin)}`;
      yield mismatch('log', { field: 'operator', expected, stored: record.operator });
    }
    if (!this.signed.tree)
      for (const way of outsideFilter(this.header.filter, record)) yield mismatch('filter', way);
    for (const field of ['id', 'serverSeed'] as const) {
      const stored = record[field];
      if (typeof stored !== 'string' || this.seen[field].add(stored.toLowerCase())) continue;
      yield { ...fault('uniqueness', field, `an earlier line has ${show(stored)} too`), stored };
    }
  }
}

/** Whether a record that does not replay can still be set beside others. */
const isLegible = (record: RoundRecord): boolean =>
  mismatchesInRecord(record).length === 0 &&
  mismatchesIn(record, { serverSeedHash: TEXT, nextServerSeedHash: TEXT }).length === 0 &&
  record.events.every(
    (event) => mismatchesIn(event, { at: TEXT, amount: optional(wholeFrom(0)) }).length === 0,
  );
