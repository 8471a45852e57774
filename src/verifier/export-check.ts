import {
  checkRecord,
  type ExportFilter,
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
  type Verdict,
  wholeFrom,
} from '../evidence';
import { nodeHashes } from '../infra/crypto';
import type { AuditSummary } from './audit/run';
import type { CheckName } from './check-names';
import { type BooksSummary, CrossCheck, type CrossCheckInputs } from './cross-check/cross-check';
import { outsideFilter } from './filter';
import { type Fault, fault, type Findings } from './findings';
import { FingerprintSet } from './fingerprint-set';
import type { RoundLine } from './input/export-reader';
import type { LogReader } from './log/log-reader';
import type { StartProgress } from './output/print';
import type { ReceiptsSummary } from './receipts/receipts-check';
import { threadsFor } from './threads/replay-ahead';

export interface Summary extends ReturnType<Findings['summarize']> {
  /** The auditor gave a key, and that key signed the checkpoint. */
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
  round?: { record: RoundRecord; history: string[] };
}

const PASSED: Verdict = { verified: true, doesReplay: true, checks: [], discrepancies: [] };

/** Makes every check on an export of rounds. It reads a line at a time, and keeps only a few bytes of each round. */
export class ExportCheck {
  readonly crossCheck: CrossCheck;
  private readonly seen = { id: new FingerprintSet(), serverSeed: new FingerprintSet() };
  private roundsWithoutClientSeed = 0;

  constructor(
    private readonly log: LogReader<'rounds'>,
    private readonly inputs: CrossCheckInputs = {},
    private readonly threadCount = threadsFor(log.header.count),
  ) {
    this.crossCheck = new CrossCheck(log, inputs);
  }

  async run(afterLine: (line: RoundLine) => unknown, startProgress?: StartProgress): Promise<void> {
    const { log, crossCheck } = this;
    const progress = startProgress?.(log.header.count, 'rounds');
    try {
      for await (const line of log.lines(this.threadCount)) {
        await crossCheck.reach(line.index);
        this.checkRound(line);
        await afterLine(line);
        progress?.advance();
      }
      await crossCheck.end();
      await this.inputs.receipts?.end(log.header, crossCheck.markedAt, this.inputs.books?.header);
    } finally {
      progress?.stop();
    }
  }

  /** Call this after `run`. `others` are the checks that the caller made. */
  summary(others: CheckName[] = []): Summary {
    const { head, header, trust, findings, lineCount } = this.log;
    const { filter, checkpoint } = header;
    const names: CheckName[] = ['signature', 'lines', 'log'];
    if (trust.since) names.push('consistency');
    if (trust.witnesses) names.push('witnesses');
    if (trust.whole) names.push('whole');
    if (isSelective(filter)) names.push('filter');
    names.push('uniqueness', ...REPLAY_CHECKS, ...this.crossCheck.checks);
    if (this.inputs.receipts) names.push('receipts');
    const { origin, size, root } = head;
    return {
      ...findings.summarize([...names, ...others]),
      authenticated: trust.keys !== undefined && !findings.failed.has('signature'),
      partial: isPartial(filter),
      filter,
      checkpoint: { origin, size, rootHash: toBase64(root), verifierKey: checkpoint.verifierKey },
      rounds: lineCount,
      roundsWithoutClientSeed: this.roundsWithoutClientSeed,
      books: this.crossCheck.summary(),
      receipts: this.inputs.receipts?.counts,
    };
  }

  private checkRound(line: RoundLine): void {
    const { record, where, replayedLeaf } = line;
    const { findings } = this.log;
    const { checks, discrepancies, doesReplay } = replayedLeaf
      ? PASSED
      : checkRecord(nodeHashes, record);
    // A check can fail with no discrepancy of its own, when another discrepancy stopped it.
    for (const { name, ok } of checks) if (!ok) findings.failed.add(name);
    this.log.checkLeaf(line, replayedLeaf ?? leafHashOf(nodeHashes, record));
    for (const found of [...this.checkBelongs(record), ...discrepancies])
      findings.add(found, where);
    if (!doesReplay && !isReadable(record)) return;
    if (record.players.every(({ clientSeed }) => clientSeed === null))
      this.roundsWithoutClientSeed += 1;
    this.crossCheck.checkRound(line, doesReplay);
    this.inputs.receipts?.checkRound(line);
  }

  /** Checks that the record belongs in this export: it is the operator's, matches the filter, and is no repeat. */
  private *checkBelongs(record: RoundRecord): Generator<Fault> {
    const { head, header, tree } = this.log;
    if (typeof record.operator !== 'string' || originOf(record.operator) !== head.origin) {
      const expected = `the operator of ${show(head.origin)}`;
      yield mismatch('log', { field: 'operator', expected, stored: record.operator });
    }
    if (!tree)
      for (const way of outsideFilter(header.filter, record)) yield mismatch('filter', way);
    for (const field of ['id', 'serverSeed'] as const) {
      const stored = record[field];
      if (typeof stored !== 'string' || this.seen[field].add(stored.toLowerCase())) continue;
      yield fault('uniqueness', field, `an earlier line has ${show(stored)} too`, null, stored);
    }
  }
}

/** Whether a record that does not replay still has the fields that the cross-checks read. */
const isReadable = (record: RoundRecord): boolean =>
  mismatchesInRecord(record).length === 0 &&
  mismatchesIn(record, { serverSeedHash: TEXT, nextServerSeedHash: TEXT }).length === 0 &&
  record.events.every(
    (event) => mismatchesIn(event, { at: TEXT, amount: optional(wholeFrom(0)) }).length === 0,
  );
