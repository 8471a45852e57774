import { v7 as uuidv7 } from 'uuid';
import type { WagerTotals } from '../game/engine';
import { Refusal } from '../infra/common';
import { deriveId } from './derived-id';
import type { IdempotencyHashes } from './idempotency';
import type { ClosingKind, LedgerEntry, StakeKind, TransferKind } from './ledger-entry.entity';
import type { Noted } from './transfer-note.entity';
import type { WalletKey } from './wallet.entity';

/** A ledger entry before Postgres has given it its number and running totals. */
export type Posting = Omit<
  LedgerEntry,
  'walletKey' | 'number' | 'balanceAfter' | 'inPlayAfter' | keyof Noted
>;

/** Whose money moves, when, and in which round. */
export type PostingHeader = WalletKey & Pick<Posting, 'at' | 'roundId' | 'external'>;

type Legs = Pick<Posting, 'amount' | 'inPlay' | 'house' | 'cashier'>;

const posting = (
  on: PostingHeader,
  kind: Posting['kind'],
  legs: Legs,
  key?: IdempotencyHashes,
): Posting => ({
  id: uuidv7(),
  operatorId: on.operatorId,
  playerId: on.playerId,
  currency: on.currency,
  at: on.at,
  roundId: on.roundId,
  external: on.external,
  externalBalance: null,
  kind,
  amount: legs.amount,
  inPlay: legs.inPlay,
  house: legs.house,
  cashier: legs.cashier,
  keyHash: key?.keyHash ?? null,
  requestHash: key?.requestHash ?? null,
});

export function transferPosting(
  on: PostingHeader,
  kind: TransferKind,
  sum: number,
  key: IdempotencyHashes,
) {
  const amount = kind === 'deposit' ? sum : -sum;
  return posting(on, kind, { amount, inPlay: 0, house: 0, cashier: -amount }, key);
}

export const stakePosting = (
  on: PostingHeader,
  kind: StakeKind,
  stake: number,
  key?: IdempotencyHashes,
) => posting(on, kind, { amount: -stake, inPlay: stake, house: 0, cashier: 0 }, key);

/** Each player gets exactly one in a round, which takes their stakes out of play. A loss pays 0. */
export function closingPosting(
  on: PostingHeader & { roundId: string },
  kind: ClosingKind,
  { staked, paid }: WagerTotals,
): Posting {
  const entry = posting(on, kind, {
    amount: paid,
    inPlay: -staked,
    house: staked - paid,
    cashier: 0,
  });
  return on.external ? { ...entry, id: deriveId(on.roundId, on.playerId) } : entry;
}

export function checkCovered(balance: number, cost: number): void {
  // An operator's wallet may be overdrawn, and a free chip still costs nothing.
  if (cost <= Math.max(balance, 0)) return;
  throw new Refusal('insufficient_funds', `This needs ${cost}, and the balance is ${balance}.`, {
    balance,
    cost,
  });
}
