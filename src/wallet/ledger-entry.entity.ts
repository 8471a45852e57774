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

/** Both constraints and queries use these conditions. */
export const IS_TRANSFER = among(TRANSFER_KINDS);
export const IS_STAKE = among(STAKE_KINDS);
export const IS_CLOSING = among(CLOSING_KINDS);

/**
 * An entry's time is raised to the latest time of its wallet's entries, in the same commit or before it.
 * Only an entry of an earlier commit can raise it by more than this.
 */
export const MAX_LATE_SECONDS = 60;

/**
 * One movement of money, with a column for each of its four accounts: the player (`amount`), money
 * in play, the house and the cashier. They must sum to zero, so half a movement cannot be stored. Append-only.
 */
@Entity('ledger')
@Check('ledger_balanced', 'amount + in_play + house + cashier = 0')
@Check('ledger_covered', 'balance_after >= 0')
// The condition always holds, and keeps Postgres from using it to find one entry by its operator.
@Index('ledger_by_time', ['operatorId', 'at'], { where: 'at IS NOT NULL' })
// Play seldom writes these kinds. A search finds a bet or a payout quickly by time alone.
@Index('ledger_by_kind', ['operatorId', 'kind', 'at'], { where: "kind NOT IN ('bet', 'payout')" })
@Index('ledger_transfers', ['id', 'operatorId'], { where: IS_TRANSFER })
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
  /** The built-in wallet's balance. An `external` entry does not change it. */
  @BigIntColumn() balanceAfter!: number;
  @BigIntColumn() inPlayAfter!: number;
  /** The balance that the operator's wallet gave, if it answered before the commit. */
  @BigIntColumn(nullable) externalBalance!: number | null;
  /** The player's account is in the operator's own wallet. */
  @FlagColumn() external!: boolean;
  @TextColumn() kind!: TransferKind | StakeKind | ClosingKind;
  /** Only a bet or a transfer has these. See `IdempotencyHashes`. */
  @HexColumn(nullable) keyHash!: string | null;
  @HexColumn(nullable) requestHash!: string | null;
}

/** A ledger row with its player and currency, and with the note of a transfer. */
export type LedgerEntry = LedgerRow & WalletKey & Noted;
