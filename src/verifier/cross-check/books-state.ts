import {
  digestOf,
  type EntryOf,
  isCount,
  type Retired,
  retirementIn,
  type RoundRecord,
} from '../../evidence';
import { PLAY_MONEY } from '../../infra/common';
import { nodeHashes } from '../../infra/crypto';
import { fault, type Remarks } from '../findings';
import type { NumberedLine } from '../input/export-reader';
import { type NumberedEntry, whereInBooks } from './books-reader';

/** What must outlast a run of `ventuno audit`. */
export interface SavedBooks {
  upgradedAt: string | null;
  /** The last `recover` before the upgrade, which did not name the seeds that it replaced. */
  recoveredAt: string | null;
  hasHadWallet: boolean;
  outside: boolean;
  retired: Retired[];
  versions: string[];
  digests: string[];
  /** These two are of rounds that are yet to come. */
  clockSteps: string[];
  walletUse: [number, boolean][];
}

type Pinning = Pick<RoundRecord, 'tableId' | 'gameId' | 'currency' | 'rules' | 'terms'>;

const versionOf = ({ tableId, gameId, currency, rules, terms }: Pinning) =>
  digestOf(nodeHashes, { tableId, gameId, currency, rules, terms });

export const buildInWords = ({ version, digest, rulesDigest }: EntryOf<'software'>): string =>
  `version ${version}, with the digest ${digest} and for its rules ${rulesDigest}`;

/** What the entries read so far say of the rounds. */
export class BooksState {
  /** By round: the first event that an operator's finish played. */
  readonly finishes = new Map<string, number>();
  readonly clockSteps: Set<string>;
  private readonly facts: Omit<SavedBooks, 'versions' | 'digests' | 'clockSteps' | 'walletUse'>;
  private readonly versions: Set<string>;
  private readonly digests: Set<string>;
  private readonly walletUse: Map<number, boolean>;

  constructor(
    private readonly remarks: Remarks,
    saved: Partial<SavedBooks> = {},
  ) {
    const { upgradedAt = null, recoveredAt = null, hasHadWallet = false, outside = false } = saved;
    this.facts = {
      upgradedAt,
      recoveredAt,
      hasHadWallet,
      outside,
      retired: [...(saved.retired ?? [])],
    };
    this.versions = new Set(saved.versions);
    this.digests = new Set(saved.digests);
    this.clockSteps = new Set(saved.clockSteps);
    this.walletUse = new Map(saved.walletUse);
  }

  get upgradedAt(): string | null {
    return this.facts.upgradedAt;
  }

  add(line: NumberedEntry): void {
    const { entry } = line;
    const retired = retirementIn(entry);
    if (retired) this.facts.retired.push(retired);
    if (entry.type === 'table_version') this.versions.add(versionOf(entry));
    else if (entry.type === 'clock_step') this.clockSteps.add(entry.roundId);
    else if (entry.type === 'upgrade' && line.index === 0) this.facts.upgradedAt = entry.at;
    else if (entry.type === 'change') this.addChange(entry);
    else if (entry.type === 'software') this.addSoftware(entry);
    else if (entry.type === 'wallet_use') {
      this.walletUse.set(entry.fromIndex, entry.outside);
      if (!entry.outside || this.facts.hasHadWallet) return;
      const message = 'rounds are put down to an outside wallet, and none was ever connected';
      this.remarks.fail(fault('books', 'outside', message), whereInBooks(line));
    }
  }

  hasVersionOf(record: RoundRecord): boolean {
    return this.versions.has(versionOf(record));
  }

  /** To be asked of every round, in order. */
  usedOutsideWallet({ index, record }: NumberedLine): boolean {
    this.facts.outside = this.walletUse.get(index) ?? this.facts.outside;
    this.walletUse.delete(index);
    return this.facts.outside && record.currency !== PLAY_MONEY;
  }

  isBeforeUpgrade(at: string): boolean {
    return this.upgradedAt !== null && Date.parse(at) < Date.parse(this.upgradedAt);
  }

  wasRecoveredSince(at: string): boolean {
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

  private addChange({ action, subjectId, after, at, beforeUpgrade }: EntryOf<'change'>): void {
    const { fromSeq } = { ...after } as { fromSeq?: unknown };
    if (action === 'finished' && isCount(fromSeq)) this.finishes.set(subjectId, fromSeq);
    if (action === 'connected') this.facts.hasHadWallet = true;
    if (action !== 'recovered' || !beforeUpgrade || !this.isBeforeUpgrade(at)) return;
    this.facts.recoveredAt = at;
    this.remarks.warn(
      'seeds',
      `Every unused seed was replaced by a recovery at ${at}, before the upgrade.`,
    );
  }

  private addSoftware(entry: EntryOf<'software'>): void {
    const { digest, intact, at } = entry;
    if (intact && this.digests.size > 0 && !this.digests.has(digest))
      this.remarks.warn('software', `Another build ran from ${at}: ${buildInWords(entry)}.`);
    this.digests.add(digest);
  }
}
