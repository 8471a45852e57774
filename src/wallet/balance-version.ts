import { latestOf, type Time } from '../infra/common';
import type { Balances } from './external/protocol';
import type { Posting } from './postings';

/** A row of `wallets` as it was read at `now`. The other fields are null if the player has no such row. */
export interface WalletSnapshot {
  balance: number | null;
  entries: number | null;
  postedAt: Time | null;
  now: Time;
}

/** The row as `post` leaves it, unless something else was posted since the read. */
export const afterPosting = (
  { balance, entries, postedAt, now }: WalletSnapshot,
  { amount, external, at }: Posting,
): WalletSnapshot => ({
  balance: (balance ?? 0) + (external ? 0 : amount),
  entries: (entries ?? 0) + 1,
  postedAt: latestOf(at, postedAt),
  now,
});

export interface VersionedBalances extends Balances {
  balanceVersion: number | null;
}

/** The balance was not looked up. */
export const NO_BALANCE: VersionedBalances = {
  balance: null,
  bonusBalance: undefined,
  balanceVersion: null,
};

/**
 * Each ledger entry raises the version, even if the clock steps back. An operator's wallet also changes with no entry,
 * so there a later answer raises the version too. `answeredAt` is in milliseconds since 1970, by the database's clock.
 */
export const withVersion = (
  { balance, bonusBalance }: Balances,
  { entries, postedAt }: WalletSnapshot,
  answeredAt = 0,
): VersionedBalances => ({
  balance,
  bonusBalance,
  balanceVersion:
    Math.max(postedAt ? Date.parse(postedAt) : 0, Math.floor(answeredAt)) + (entries ?? 0),
});
