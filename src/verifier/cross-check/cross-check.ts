import {
  type BookEntry,
  type EntryOf,
  type ExportFilter,
  isSelective,
  retirementIn,
  type RoundRecord,
  show,
  toBase64,
} from '../../evidence';
import { type CheckName, fault, type Remarks, whereIs } from '../findings';
import type { NumberedLine } from '../input/export-reader';
import type { CheckpointCheck } from '../log/log-reader';
import { Anomalies } from './anomalies';
import { type Balance, Balances } from './balances';
import { type BooksReader, type NumberedEntry, whereInBooks } from './books-reader';
import { BooksState, buildInWords, type SavedBooks } from './books-state';
import { Chain, type Head } from './chain';
import { Exclusions, type SavedExclusions } from './exclusions';

/** Where a run of `ventuno audit` stopped: at a mark, or at the very beginning. */
export interface SavedCrossCheck {
  rounds: number;
  entries: number;
  markedAt: string | null;
  books?: SavedBooks;
  heads?: [place: string, Head][];
  balances?: Balance[];
  /** Release 1.1.0 did not save these. */
  exclusions?: SavedExclusions;
}

/** For an audit, which goes on from an earlier run and hears of all that a mark covers. */
export interface ResumeState {
  from: SavedCrossCheck;
  onEntry(entry: BookEntry): void;
  onRound(record: RoundRecord, finishedFrom?: number): void;
  /** One that is past the last mark, and that the next run comes back to. */
  onUncovered(line: NumberedLine): void;
}

export interface BooksSummary {
  size: number;
  /** How many rounds of the log the books were held against. */
  coveredRounds: number;
  upgradedAt: string | null;
  /** Null unless the export is whole. */
  balances: Balance[] | null;
}

const CLOCK_SLACK_MS = 300_000;

type Mark = NumberedEntry & { entry: EntryOf<'rounds'> };

/**
 * Holds rounds against one another and against the books. The two logs are read in step: the entries
 * up to a mark, and then the rounds up to the size that it notes.
 */
export class CrossCheck {
  /** The size in the books' last mark, which the rounds may not reach. */
  notedRounds = 0;
  private readonly booksState: BooksState;
  private readonly chain: Chain;
  private readonly balances: Balances;
  private readonly exclusions: Exclusions;
  private readonly anomalies: Anomalies;
  private readonly reached: SavedCrossCheck;
  /** Whether every round since `reached` is read, so that nothing need be taken on trust. */
  private readonly isComplete: boolean;
  /** The next one. Undefined before the first is looked for, and null past the last that can be used. */
  private mark: Mark | null | undefined;
  private isCarryingOver = false;
  private uncoveredRounds = 0;
  private lastRoundEndedAt = '';
  /** Transfers between the last mark that the log reaches and the next. They may follow rounds that are not here. */
  private lateTransfers: NumberedEntry[] = [];

  constructor(
    private readonly signed: CheckpointCheck,
    filter: ExportFilter,
    private readonly remarks: Remarks,
    private readonly books?: BooksReader,
    private readonly resumeState?: ResumeState,
  ) {
    const {
      rounds = 0,
      entries = 0,
      markedAt = null,
      ...saved
    }: Partial<SavedCrossCheck> = resumeState?.from ?? {};
    this.reached = { rounds, entries, markedAt };
    this.booksState = new BooksState(remarks, saved.books);
    this.chain = new Chain(saved.heads);
    this.balances = new Balances(remarks, saved.balances);
    this.exclusions = new Exclusions(saved.exclusions);
    this.anomalies = new Anomalies(this.booksState, remarks, () => this.coveredRounds);
    this.isComplete = !isSelective(filter) && (filter.fromIndex ?? 0) === rounds;
  }

  get markedAt(): string | null {
    return this.reached.markedAt;
  }

  /** How many rounds the entries that were read so far speak for. */
  private get coveredRounds(): number {
    return Math.min(this.mark?.entry.size ?? this.reached.rounds, this.signed.checkpoint.size);
  }

  /** Without the books, what is found is only a warning. */
  get checks(): CheckName[] {
    if (!this.books) return [];
    // Over no rounds at all, nothing has been checked.
    if (this.coveredRounds === 0 && this.signed.checkpoint.size > 0) return ['books', 'software'];
    const ofAll: CheckName[] = [
      ...(this.signed.tree ? ['gaps' as const] : []),
      ...(this.isComplete && this.markedAt ? ['balances' as const] : []),
    ];
    return ['books', 'software', 'terms', 'clocks', 'exclusions', ...ofAll];
  }

  /** Passes every mark that the rounds before `index` have filled. */
  async reach(index: number): Promise<void> {
    if (this.mark === undefined) this.mark = await this.readToMark();
    while (this.mark && this.mark.entry.size <= index) {
      this.pass(this.mark);
      this.mark = await this.readToMark();
    }
  }

  /** `isSound` if it replays. */
  checkRound(line: NumberedLine, isSound: boolean): void {
    const { record } = line;
    const isCovered = Boolean(this.mark);
    if (record.endedAt > this.lastRoundEndedAt) this.lastRoundEndedAt = record.endedAt;
    if (this.resumeState && !isCovered) {
      this.resumeState.onUncovered(line);
      return;
    }
    if (!isCovered) this.uncoveredRounds += 1;
    if (this.signed.tree) this.chain.add(record, whereIs(line));
    const isOutside = this.booksState.usedOutsideWallet(line);
    // A round counts even if it does not replay. Otherwise honest transfers would be blamed for what the round paid.
    if (this.isReachable(this.mark) && this.isComplete && !isOutside)
      this.balances.addRound(record);
    if (!isSound) return;
    const finishedFrom = this.anomalies.checkFinish(line);
    this.anomalies.checkClocks(line, finishedFrom ?? Infinity);
    if (!isCovered) return;
    if (!this.booksState.hasVersionOf(record)) {
      this.remarks.fail(
        fault(
          'terms',
          'terms',
          `the books have no version of table ${record.tableId} with its rules and terms`,
        ),
        whereIs(line),
      );
    }
    for (const breach of this.exclusions.findBreaches(record))
      this.anomalies.reportBreach(breach, line);
    this.resumeState?.onRound(record, finishedFrom);
  }

  async end(): Promise<void> {
    const { size } = this.signed.checkpoint;
    await this.reach(size);
    for (const gap of this.chain.findUnexplainedGaps()) this.anomalies.reportGap(gap);
    if (this.books && this.uncoveredRounds > 0) {
      const message = `The books cover the log's first ${this.coveredRounds} rounds of ${size}. Export the books again, after the log.`;
      this.remarks.skip('books', message);
    }
    const unchecked = this.lateTransfers.filter(({ entry }) => entry.at <= this.lastRoundEndedAt);
    if (this.isComplete && unchecked.length > 0) {
      const message = `Transfers made during the log's last rounds could not be checked: ${unchecked.length}. Export the log and then the books again.`;
      this.remarks.skip('balances', message);
    }
    if (this.notedRounds > size)
      this.remarks.warn(
        'books',
        `The books note ${this.notedRounds} rounds, and this export of the log ends at ${size}. The balances shown are those after round ${this.reached.rounds}.`,
      );
  }

  summary(): BooksSummary | undefined {
    if (!this.books) return undefined;
    return {
      size: this.books.header.checkpoint.size,
      coveredRounds: this.coveredRounds,
      upgradedAt: this.booksState.upgradedAt,
      balances: this.isComplete && this.reached.markedAt ? this.balances.all : null,
    };
  }

  saved(): SavedCrossCheck {
    return {
      ...this.reached,
      books: this.booksState.saved(),
      heads: this.chain.saved(),
      balances: this.balances.all,
      exclusions: this.exclusions.saved(),
    };
  }

  /** Whether the export of the log has all the rounds that the mark notes. */
  private isReachable(mark: Mark | null | undefined): boolean {
    return mark ? mark.entry.size <= this.signed.checkpoint.size : false;
  }

  /** Takes in the entries before the next mark. If the rounds stop short of that mark, it reads the books to their end. */
  private async readToMark(): Promise<Mark | null> {
    const waiting: NumberedEntry[] = [];
    let beyond: Mark | null = null;
    for (let line; (line = await this.books?.next());) {
      const { entry } = line;
      this.announce(line);
      if (entry.type === 'rounds') this.notedRounds = Math.max(this.notedRounds, entry.size);
      if (beyond || this.carriesOver(line)) continue;
      if (entry.type !== 'rounds') waiting.push(line);
      else if (!this.isReachable({ ...line, entry })) beyond = { ...line, entry };
      else {
        for (const each of waiting) this.takeIn(each);
        return { ...line, entry };
      }
    }
    // An audit must stop at a mark, where its next run begins.
    if (!beyond || this.resumeState) return null;
    // That mark still covers the export's last rounds.
    this.lateTransfers = waiting.filter(({ entry }) => entry.type === 'transfer');
    for (const each of waiting) if (each.entry.type !== 'transfer') this.takeIn(each);
    return beyond;
  }

  /** What the upgrade sealed stands first, and may be too much to hold until a mark. */
  private carriesOver(line: NumberedEntry): boolean {
    const { entry, index } = line;
    this.isCarryingOver =
      index === 0 ? entry.type === 'upgrade' : this.isCarryingOver && entry.beforeUpgrade === true;
    if (this.isCarryingOver) {
      this.takeIn(line);
      this.reached.entries = index + 1;
    } else if (entry.beforeUpgrade || entry.type === 'upgrade') {
      this.remarks.fail(
        fault('books', 'beforeUpgrade', 'only the first entries can be of the upgrade'),
        whereInBooks(line),
      );
    }
    return this.isCarryingOver;
  }

  /** Whether or not a mark covers it: a false recovery could hide a dropped round. */
  private announce(line: NumberedEntry): void {
    const { entry } = line;
    const retirement = retirementIn(entry);
    if (retirement) {
      const { retiredKey, verifierKey, rounds } = retirement;
      const message = `The key ${retiredKey} was retired as leaked at ${entry.at}, after ${rounds} rounds, for ${verifierKey}.`;
      if (this.signed.keys.some(({ text, isRetired }) => text === retiredKey && !isRetired))
        this.remarks.fail(
          fault('signature', 'after', `${message} You hold it as current.`),
          whereInBooks(line),
        );
      else this.remarks.warn('signature', message);
    }
    if (entry.type === 'software' && !entry.intact) {
      const message = `a server failed its self-check at ${entry.at}: ${buildInWords(entry)}`;
      this.remarks.fail(fault('software', 'intact', message), whereInBooks(line));
    }
    if (entry.type !== 'seed_replaced') return;
    const { tableId, playerId, from, to, at } = entry;
    const place = `table ${tableId}${playerId === null ? '' : ` for ${show(playerId)}`}`;
    this.remarks.warn(
      'seeds',
      `The seed committed to as ${from} at ${place} was replaced by ${to} at ${at}.`,
    );
  }

  private takeIn(line: NumberedEntry): void {
    const { entry } = line;
    this.booksState.add(line);
    this.exclusions.add(entry);
    if (entry.type === 'seed_replaced') this.chain.replace(entry);
    if (entry.type === 'transfer' && this.isComplete) this.balances.addTransfer({ ...line, entry });
    this.resumeState?.onEntry(entry);
  }

  private pass(mark: Mark): void {
    const { size, rootHash, at } = mark.entry;
    const { tree } = this.signed;
    if (size < this.reached.rounds || (tree?.size === size && toBase64(tree.root()) !== rootHash)) {
      this.remarks.fail(
        fault(
          'books',
          'rootHash',
          `the books note another round log of size ${size} than this one`,
        ),
        whereInBooks(mark),
      );
    }
    // All before it is excused, so it must not be dated ahead.
    const upgradedAt = Date.parse(this.booksState.upgradedAt ?? '');
    if (
      !this.reached.markedAt &&
      upgradedAt > Math.min(Date.parse(at), Date.now()) + CLOCK_SLACK_MS
    ) {
      this.remarks.fail(
        fault('books', 'at', 'the upgrade is dated after the first mark, or in the future'),
        whereInBooks(mark),
      );
    }
    this.balances.settle(mark);
    Object.assign(this.reached, { rounds: size, entries: mark.index + 1, markedAt: at });
  }
}
