import { type BookEntry, type EntryOf, type RoundRecord, toBase64 } from '../../evidence';
import type { CheckName } from '../check-names';
import type { Anomaly, Findings, Where } from '../findings';
import type { EntryLine, RoundLine } from '../input/export-reader';
import { type LogReader, readEntries } from '../log/log-reader';
import type { ReceiptsCheck } from '../receipts/receipts-check';
import { type Balance, Balances } from './balances';
import { BooksState, type SavedBooks } from './books-state';
import { anomalyOf, Chain, type Head } from './chain';
import { Exclusions, type SavedExclusions } from './exclusions';
import { Grants, type SavedGrants } from './grants';
import { reportIncident } from './incidents';

/** Where a run of `ventuno audit` stopped: at a mark, or at the very beginning. */
export interface SavedCrossCheck {
  rounds: number;
  entries: number;
  markedAt: string | null;
  books?: SavedBooks;
  heads?: [instance: string, Head][];
  balances?: Balance[];
  /** Release 1.1.0 did not save these. */
  exclusions?: SavedExclusions;
  grants?: SavedGrants;
}

/** An audit continues from its last run, and is given each entry and round that a mark covers. */
export interface ResumeState {
  from: SavedCrossCheck;
  onEntry(entry: BookEntry): void;
  onRound(record: RoundRecord, finishedFrom?: number): void;
  /** The round is past the last mark, so the next run will read it again. */
  onUncovered(line: RoundLine): void;
}

/** What the rounds are compared with, beside their own checkpoint. */
export interface CrossCheckInputs {
  books?: LogReader<'books'>;
  receipts?: ReceiptsCheck;
  resumeState?: ResumeState;
}

export interface BooksSummary {
  size: number;
  /** How many rounds of the log were compared with the books. */
  coveredRounds: number;
  upgradedAt: string | null;
  /** Null unless the export is whole. */
  balances: Balance[] | null;
}

const CLOCK_SLACK_MS = 300_000;

type Mark = EntryLine & { entry: EntryOf<'rounds'> };

/**
 * Compares rounds with one another and with the books. The two logs are read in step: the entries
 * up to a mark, and then the rounds up to the size that the mark notes.
 */
export class CrossCheck {
  /** The size in the books' last mark. The export of the rounds may be shorter. */
  notedRounds = 0;
  private readonly findings: Findings;
  private readonly entries: AsyncGenerator<EntryLine, void> | undefined;
  readonly booksState: BooksState;
  private readonly chain: Chain;
  private readonly balances: Balances;
  private readonly exclusions: Exclusions;
  private readonly grants: Grants;
  private readonly reached: SavedCrossCheck;
  /** True if the export has every round after `reached`. Balances cannot be checked otherwise. */
  private readonly isComplete: boolean;
  /** The next mark. It is undefined before the books are read, and null after their last usable mark. */
  private mark: Mark | null | undefined;
  private isInUpgrade = false;
  private uncoveredRounds = 0;
  private lastRoundEndedAt = '';
  /** Transfers after the last mark that the export reaches. They may follow rounds that the export lacks. */
  private lateTransfers: EntryLine[] = [];

  constructor(
    private readonly log: LogReader<'rounds'>,
    private readonly inputs: CrossCheckInputs,
  ) {
    const saved: Partial<SavedCrossCheck> = inputs.resumeState?.from ?? {};
    const { rounds = 0, entries = 0, markedAt = null } = saved;
    this.reached = { rounds, entries, markedAt };
    this.findings = log.findings;
    this.entries = inputs.books && readEntries(inputs.books);
    this.booksState = new BooksState(log.findings, saved.books);
    this.chain = new Chain(saved.heads);
    this.balances = new Balances(log.findings, saved.balances);
    this.exclusions = new Exclusions(saved.exclusions);
    this.grants = new Grants(log.findings, saved.grants);
    this.isComplete = log.tree?.size === rounds;
  }

  get markedAt(): string | null {
    return this.reached.markedAt;
  }

  /** The checks that were made. Without the books there are none, since an anomaly is then only a warning. */
  get checks(): CheckName[] {
    if (!this.entries) return [];
    const names: CheckName[] = ['books', 'software'];
    if (this.coveredRounds === 0 && this.log.head.size > 0) return names;
    names.push('terms', 'clocks', 'exclusions', 'grants');
    if (this.log.tree) names.push('gaps');
    if (this.isComplete && this.markedAt) names.push('balances');
    return names;
  }

  /** How many rounds are covered by the entries that have been read. */
  private get coveredRounds(): number {
    return Math.min(this.mark?.entry.size ?? this.reached.rounds, this.log.head.size);
  }

  /** Passes every mark whose rounds all come before `index`. */
  async reach(index: number): Promise<void> {
    if (this.mark === undefined) this.mark = await this.readToMark();
    while (this.mark && this.mark.entry.size <= index) {
      this.pass(this.mark);
      this.mark = await this.readToMark();
    }
  }

  checkRound(line: RoundLine, doesReplay: boolean): void {
    const { record, where } = line;
    const { mark, booksState } = this;
    const { resumeState } = this.inputs;
    if (record.endedAt > this.lastRoundEndedAt) this.lastRoundEndedAt = record.endedAt;
    if (resumeState && !mark) {
      resumeState.onUncovered(line);
      return;
    }
    if (!mark) this.uncoveredRounds += 1;
    if (this.log.tree) this.chain.add(record, where);
    const isOutside = booksState.usedOutsideWallet(line);
    // A round counts even if it does not replay. Otherwise honest transfers would be blamed for what the round paid.
    if (mark && this.isReachable(mark) && this.isComplete && !isOutside)
      this.balances.addRound(record);
    if (!doesReplay) return;
    const finishedFrom = booksState.checkFinish(line);
    for (const timeout of booksState.findEarlyTimeouts(record, finishedFrom))
      this.report(timeout, where);
    if (!mark) return;
    booksState.checkTerms(line);
    for (const breach of this.exclusions.findBreaches(record)) this.report(breach, where);
    this.grants.checkRound(record, where);
    resumeState?.onRound(record, finishedFrom);
  }

  async end(): Promise<void> {
    const { size } = this.log.head;
    await this.reach(size);
    for (const gap of this.chain.findUnexplainedGaps())
      this.report(
        anomalyOf(gap),
        gap.where,
        this.booksState.wasRecoveredSince(gap.before?.endedAt),
      );
    if (this.entries && this.uncoveredRounds > 0) {
      const message = `The books cover the log's first ${this.coveredRounds} rounds of ${size}. Export the books again, after the log.`;
      this.findings.skip('books', message);
    }
    const unchecked = this.lateTransfers.filter(({ entry }) => entry.at <= this.lastRoundEndedAt);
    if (this.isComplete && unchecked.length > 0) {
      const message = `Transfers made during the log's last rounds could not be checked: ${unchecked.length}. Export the log and then the books again.`;
      this.findings.skip('balances', message);
    }
    if (this.notedRounds > size) {
      const message = `The books note ${this.notedRounds} rounds, and this export of the log ends at ${size}. The balances shown are those after round ${this.reached.rounds}.`;
      this.findings.warn('books', message);
    }
  }

  summary(): BooksSummary | undefined {
    if (!this.inputs.books) return undefined;
    return {
      size: this.inputs.books.header.checkpoint.size,
      coveredRounds: this.coveredRounds,
      upgradedAt: this.booksState.upgradedAt,
      balances: this.isComplete && this.markedAt ? this.balances.all : null,
    };
  }

  saved(): SavedCrossCheck {
    return {
      ...this.reached,
      books: this.booksState.saved(),
      heads: this.chain.saved(),
      balances: this.balances.all,
      exclusions: this.exclusions.saved(),
      grants: this.grants.saved(),
    };
  }

  /** An anomaly is only a warning if it has an excuse, is older than the books, or is in a round that the books do not cover. */
  private report({ found, at, excuse }: Anomaly, where: Where, hasOldCause = false): void {
    const isOld = hasOldCause || this.booksState.isBeforeUpgrade(at);
    const note = excuse ? `; ${excuse}` : isOld ? ' (before the upgrade)' : '';
    if (!note && (where.index ?? 0) < this.coveredRounds) this.findings.add(found, where);
    else this.findings.warn(found.check, found.message + note, where.roundId);
  }

  /** Whether the export of the log has all the rounds that the mark notes. */
  private isReachable(mark: Mark): boolean {
    return mark.entry.size <= this.log.head.size;
  }

  /** Applies the entries before the next mark. If the export of the rounds ends before that mark, it reads the books to their end. */
  private async readToMark(): Promise<Mark | null> {
    const waiting: EntryLine[] = [];
    let beyond: Mark | null = null;
    for (let line; (line = (await this.entries?.next())?.value);) {
      const { entry } = line;
      this.inputs.receipts?.checkEntry(line);
      reportIncident(line, this.log.keys, this.findings);
      if (entry.type === 'rounds') this.notedRounds = Math.max(this.notedRounds, entry.size);
      if (beyond || this.applyIfInUpgrade(line)) continue;
      if (entry.type !== 'rounds') waiting.push(line);
      else if (!this.isReachable({ ...line, entry })) beyond = { ...line, entry };
      else {
        for (const each of waiting) this.apply(each);
        return { ...line, entry };
      }
    }
    // An audit must stop at a mark, because its next run begins there.
    if (!beyond || this.inputs.resumeState) return null;
    // That mark still covers the export's last rounds.
    this.lateTransfers = waiting.filter(({ entry }) => entry.type === 'transfer');
    for (const each of waiting) if (each.entry.type !== 'transfer') this.apply(each);
    return beyond;
  }

  /** The upgrade's entries come first. They are applied at once, because they may be too many to keep until a mark. */
  private applyIfInUpgrade(line: EntryLine): boolean {
    const { entry, index, where } = line;
    this.isInUpgrade =
      index === 0 ? entry.type === 'upgrade' : this.isInUpgrade && entry.beforeUpgrade === true;
    if (this.isInUpgrade) {
      this.apply(line);
      this.reached.entries = index + 1;
    } else if (entry.beforeUpgrade || entry.type === 'upgrade') {
      const message = 'only the first entries can be from the upgrade';
      this.findings.fail('books', 'beforeUpgrade', message, where);
    }
    return this.isInUpgrade;
  }

  private apply(line: EntryLine): void {
    const { entry } = line;
    this.booksState.add(line);
    this.exclusions.add(entry);
    this.grants.add(entry);
    if (entry.type === 'seed_replaced') this.chain.replace(entry);
    if (entry.type === 'transfer' && this.isComplete) this.balances.addTransfer({ ...line, entry });
    this.inputs.resumeState?.onEntry(entry);
  }

  private pass({ entry: { size, rootHash, at }, index, where }: Mark): void {
    const { tree } = this.log;
    if (size < this.reached.rounds || (tree?.size === size && toBase64(tree.root()) !== rootHash)) {
      const message = `the books note another round log of size ${size} than this one`;
      this.findings.fail('books', 'rootHash', message, where);
    }
    // Anomalies before the upgrade are excused, so the upgrade must not be dated too late.
    const upgradedAt = Date.parse(this.booksState.upgradedAt ?? '');
    if (!this.markedAt && upgradedAt > Math.min(Date.parse(at), Date.now()) + CLOCK_SLACK_MS) {
      const message = 'the upgrade is dated after the first mark, or in the future';
      this.findings.fail('books', 'at', message, where);
    }
    this.balances.settle(where);
    this.grants.settle(at);
    Object.assign(this.reached, { rounds: size, entries: index + 1, markedAt: at });
  }
}
