import { Check, Entity, Index } from 'typeorm';
import type { Time } from '../infra/common';
import {
  BigIntColumn,
  FlagColumn,
  HexColumn,
  NameColumn,
  nullable,
  primary,
  TextColumn,
  TimeColumn,
  UuidColumn,
} from '../infra/db';
import type { Noted } from './transfer-note.entity';
import type { WalletKey } from './wallet.entity';

export const TRANSFER_KINDS = ['deposit', 'withdrawal'] as const;
export const STAKE_KINDS = ['bet', 'double', 'split', 'insurance'] as const;
export const CLOSING_KINDS = ['payout', 'refund'] as const;
export const ENTRY_KINDS = [...TRANSFER_KINDS, ...STAKE_KINDS, ...CLOSING_KINDS];

export type TransferKind = (typeof TRANSFER_KINDS)[number];
export type StakeKind = (typeof STAKE_KINDS)[number];
export type ClosingKind = (typeof CLOSING_KINDS)[number];

const among = (kinds: readonly string[]) => `kind IN ('${kinds.join("', '")}')`;

/** Conditions on a row, for constraints and queries alike. */
export const IS_STAKE = among(STAKE_KINDS);
export const IS_CLOSING = among(CLOSING_KINDS);

/**
 * An entry takes the time of any later one that it shares a commit with, or that comes before it in
 * its wallet. Only the second can make it later than this.
 */
export const MAX_LATE_SECONDS = 60;

/**
 * One movement of money, with a column for each of its four accounts: the player (`amount`), money
 * in play, the house and the cashier. They sum to zero, so a lone leg cannot be written. Append-only.
 */
@Entity('ledger')
@Check('ledger_balanced', 'amount + in_play + house + cashier = 0')
@Check('ledger_covered', 'balance_after >= 0')
// The condition always holds, and keeps Postgres from using it to find one entry by its operator.
@Index('ledger_by_time', ['operatorId', 'at'], { where: 'at IS NOT NULL' })
@Index('ledger_by_round', ['roundId', 'operatorId'], { where: 'round_id IS NOT NULL' })
@Index('ledger_paid_once', ['roundId', 'walletKey', 'operatorId'], {
  unique: true,
  where: IS_CLOSING,
})
@Index('ledger_by_key', ['keyHash', 'operatorId'], { unique: true, where: 'key_hash IS NOT NULL' })
export class LedgerRow {
  @NameColumn(primary) operatorId!: string;
  @BigIntColumn(primary) walletKey!: number;
  /** Never before the wallet's previous entry, so time and `number` give the same order. */
  @TimeColumn(primary) at!: Time;
  /** Counts the wallet's entries from 1. */
  @BigIntColumn(primary) number!: number;
  @UuidColumn() id!: string;
  @UuidColumn(nullable) roundId!: string | null;
  @BigIntColumn() amount!: number;
  @BigIntColumn() inPlay!: number;
  @BigIntColumn() house!: number;
  @BigIntColumn() cashier!: number;
  /** Of the built-in wallet, which an `external` entry leaves as it is. */
  @BigIntColumn() balanceAfter!: number;
  @BigIntColumn() inPlayAfter!: number;
  /** What the operator's wallet answered, if it had. */
  @BigIntColumn(nullable) externalBalance!: number | null;
  /** The player's account is in the operator's own wallet. */
  @FlagColumn() external!: boolean;
  @TextColumn() kind!: TransferKind | StakeKind | ClosingKind;
  /** Of the idempotency key of a bet or transfer. */
  @HexColumn(nullable) keyHash!: string | null;
  @HexColumn(nullable) requestHash!: string | null;
}

/** A row with its wallet spelt out, and a transfer's note. */
export type LedgerEntry = LedgerRow & WalletKey & Noted;
