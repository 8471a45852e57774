import {
  couldFinishFrom,
  digestOf,
  earlyTimeoutsIn,
  type EntryOf,
  IDLE_SECONDS_TO_FINISH,
  isCount,
  type Retired,
  retirementIn,
  type RoundRecord,
} from '../../evidence';
import type { Fields } from '../../game/engine';
import { PLAY_MONEY } from '../../infra/common';
import { nodeHashes } from '../../infra/crypto';
import { type Anomaly, fault, type Findings } from '../findings';
import type { EntryLine, RoundLine } from '../input/export-reader';
import { buildInWords } from './incidents';

/** What one run of `ventuno audit` hands to the next. */
export interface SavedBooks {
  upgradedAt: string | null;
  /** The last `recover` before the upgrade. It did not name the seeds that it replaced. */
  recoveredAt: string | null;
  hasHadWallet: boolean;
  outside: boolean;
  retired: Retired[];
  versions: string[];
  digests: string[];
  /** These two fields are about rounds that have not been read yet. */
  clockSteps: string[];
  walletUse: [number, boolean][];
}

/** An operator's finish of an idle round. `fromSeq` is the first event that the finish played. */
export type Finish = Pick<EntryOf<'change'>, 'keyId' | 'reason'> & { fromSeq: number };

type TableVersion = Pick<RoundRecord, 'tableId' | 'gameId' | 'currency' | 'rules' | 'terms'>;

const versionOf = ({ tableId, gameId, currency, rules, terms }: TableVersion) =>
  digestOf(nodeHashes, { tableId, gameId, currency, rules, terms });

/** Keeps what the entries say about rounds, and checks each round's terms and timeouts against that. */
export class BooksState {
  private readonly finishes = new Map<string, Finish>();
  private readonly facts: Omit<SavedBooks, 'versions' | 'digests' | 'clockSteps' | 'walletUse'>;
  private readonly versions: Set<string>;
  private readonly digests: Set<string>;
  private readonly clockSteps: Set<string>;
  private readonly walletUse: Map<number, boolean>;

  constructor(
    private readonly findings: Findings,
    { versions, digests, clockSteps, walletUse, retired = [], ...facts }: Partial<SavedBooks> = {},
  ) {
    const initial = { upgradedAt: null, recoveredAt: null, hasHadWallet: false, outside: false };
    this.facts = { ...initial, ...facts, retired: [...retired] };
    this.versions = new Set(versions);
    this.digests = new Set(digests);
    this.clockSteps = new Set(clockSteps);
    this.walletUse = new Map(walletUse);
  }

  get upgradedAt(): string | null {
    return this.facts.upgradedAt;
  }

  add({ entry, index, where }: EntryLine): void {
    const retired = retirementIn(entry);
    if (retired) this.facts.retired.push(retired);
    if (entry.type === 'table_version') this.versions.add(versionOf(entry));
    else if (entry.type === 'clock_step') this.clockSteps.add(entry.roundId);
    else if (entry.type === 'upgrade' && index === 0) this.facts.upgradedAt = entry.at;
    else if (entry.type === 'change') this.addChange(entry);
    else if (entry.type === 'software') this.addSoftware(entry);
    else if (entry.type === 'wallet_use') {
      this.walletUse.set(entry.fromIndex, entry.outside);
      if (!entry.outside || this.facts.hasHadWallet) return;
      const message =
        'the books say that rounds used an outside wallet, but none was ever connected';
      this.findings.fail('books', 'outside', message, where);
    }
  }

  checkTerms({ record, where }: RoundLine): void {
    if (this.versions.has(versionOf(record))) return;
    const message = `the books have no version of table ${record.tableId} with its rules and terms`;
    this.findings.fail('terms', 'terms', message, where);
  }

  findFinish(roundId: string): Finish | undefined {
    return this.finishes.get(roundId);
  }

  /** Gives the first event that an operator's finish played, if the books claim a finish and the claim can be true. */
  checkFinish({ record: { id, events }, where }: RoundLine): number | undefined {
    const fromSeq = this.findFinish(id)?.fromSeq;
    if (fromSeq === undefined || couldFinishFrom(events, fromSeq)) return fromSeq;
    const message = `the books say that the round was finished from here, but no turn had been idle for ${IDLE_SECONDS_TO_FINISH} s`;
    this.findings.fail('clocks', `events[${fromSeq}]`, message, where);
    return undefined;
  }

  *findEarlyTimeouts(
    { id, events, terms }: RoundRecord,
    finishedFrom = Infinity,
  ): Generator<Anomaly> {
    const excuse = this.clockSteps.delete(id)
      ? 'the books say that the clock had stepped back'
      : undefined;
    for (const { seq, waitedSeconds, allowedSeconds } of earlyTimeoutsIn(events, terms)) {
      if (seq >= finishedFrom) continue;
      const message = `the timer ended after ${waitedSeconds} s, and the table allows ${allowedSeconds}`;
      const found = fault('clocks', `events[${seq}].at`, message);
      yield { found, at: events[seq]?.at ?? '', excuse };
    }
  }

  /** Call this for every round, in the order of the log. */
  usedOutsideWallet({ index, record }: RoundLine): boolean {
    this.facts.outside = this.walletUse.get(index) ?? this.facts.outside;
    this.walletUse.delete(index);
    return this.facts.outside && record.currency !== PLAY_MONEY;
  }

  isBeforeUpgrade(at: string): boolean {
    return this.upgradedAt !== null && Date.parse(at) < Date.parse(this.upgradedAt);
  }

  wasRecoveredSince(at = ''): boolean {
    return Date.parse(this.facts.recoveredAt ?? '') >= Date.parse(at);
  }

  saved(): SavedBooks {
    return {
      ...this.facts,
      versions: [...this.versions],
      digests: [...this.digests],
      clockSteps: [...this.clockSteps],
      walletUse: [...this.walletUse],
    };
  }

  private addChange(change: EntryOf<'change'>): void {
    const { action, subjectId, keyId, reason, after, at, beforeUpgrade } = change;
    const { fromSeq } = { ...after } as Fields;
    if (action === 'finished' && isCount(fromSeq))
      this.finishes.set(subjectId, { fromSeq, keyId, reason });
    if (action === 'connected') this.facts.hasHadWallet = true;
    if (action !== 'recovered' || !beforeUpgrade || !this.isBeforeUpgrade(at)) return;
    this.facts.recoveredAt = at;
    const message = `Every unused seed was replaced by a recovery at ${at}, before the upgrade.`;
    this.findings.warn('seeds', message);
  }

  private addSoftware(entry: EntryOf<'software'>): void {
    const { digest, intact, at } = entry;
    if (intact && this.digests.size > 0 && !this.digests.has(digest))
      this.findings.warn('software', `Another build ran from ${at}: ${buildInWords(entry)}.`);
    this.digests.add(digest);
  }
}
