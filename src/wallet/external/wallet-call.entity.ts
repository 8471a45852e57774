import { Column, Entity, Index } from 'typeorm';
import type { Time } from '../../infra/common';
import type { MacInput } from '../../infra/crypto';
import {
  BigIntColumn,
  forSearches,
  HexColumn,
  IntColumn,
  NameColumn,
  nullable,
  primary,
  TextColumn,
  TimeColumn,
  UuidColumn,
} from '../../infra/db';
import type { MovementCall } from './protocol';

export const DEBIT_ENDINGS = ['applied', 'refused', 'rolled_back'] as const;
export const DELIVERY_STATUSES = ['pending', 'held', 'delivered', 'resolved'] as const;

export const CALL_TYPES = ['credit', 'rollback', 'debit'] as const;

/** A credit or rollback that the wallet has not confirmed. */
export const IS_OWED = "status IN ('pending', 'held') AND type <> 'debit'";

/**
 * Only a query that repeats the bound on `created_at` can use the index of open calls. Postgres takes that
 * index for empty, and would otherwise read all of it for each player, even during a wallet's outage.
 */
export const IS_OPEN_CALL = "created_at >= '-infinity' AND status IN ('pending', 'held')";

/** A credit or rollback that is sent when it is due. */
export const IS_DELIVERABLE = "status = 'pending' AND type <> 'debit'";

/** Staff resolved the call, and the wallet took it too, in either order. */
export const MAY_BE_PAID_TWICE = "status = 'delivered' AND resolved_at IS NOT NULL";

/** A call to an operator's wallet, stored before it is sent. Its id is the `transactionId`. */
@Entity('wallet_calls')
@Index('wallet_calls_due', ['operatorId', 'dueAt'], { where: IS_DELIVERABLE })
@Index('wallet_calls_open', ['operatorId', 'createdAt', 'id'], { where: IS_OPEN_CALL })
@Index('wallet_calls_owed', ['playerId', 'operatorId'], { where: IS_OWED })
@Index('wallet_calls_by_time', ['operatorId', 'createdAt', 'id'], forSearches('created_at'))
@Index('wallet_calls_rare', ['operatorId', 'createdAt', 'id'], {
  where:
    "created_at >= '-infinity' AND (status IN ('refused', 'rolled_back', 'resolved') OR type = 'rollback')",
})
@Index('wallet_calls_paid_twice', ['operatorId', 'createdAt', 'id'], { where: MAY_BE_PAID_TWICE })
@Index('wallet_calls_by_wallet_id', ['walletTransactionId', 'operatorId'], {
  where: 'wallet_transaction_id IS NOT NULL',
})
@Index('wallet_calls_by_player', ['operatorId', 'playerId', 'createdAt'], forSearches('created_at'))
@Index('wallet_calls_by_round', ['roundId', 'operatorId'])
@Index('wallet_calls_one_debit', ['roundId', 'playerId', 'operatorId'], {
  unique: true,
  where: "type = 'debit' AND status = 'pending'",
})
export class WalletCall {
  @UuidColumn(primary) id!: string;
  @NameColumn(primary) operatorId!: string;
  @UuidColumn() walletId!: string;
  @UuidColumn() roundId!: string;
  @NameColumn() playerId!: string;
  @TextColumn() type!: MovementCall['type'];
  /** `json` and not `jsonb`, which would reorder it: every attempt sends the same bytes. */
  @Column({ type: 'json' }) call!: MovementCall;
  @TextColumn() status!: (typeof DEBIT_ENDINGS | typeof DELIVERY_STATUSES)[number];
  @IntColumn({ default: 0 }) attempts!: number;
  @TextColumn(nullable) lastError!: string | null;
  @TimeColumn() createdAt!: Time;
  /** When a credit or rollback is next sent, or a debit is given up. */
  @TimeColumn() dueAt!: Time;
  @HexColumn() mac!: string;
  /** When the wallet's answer was stored. 1.0.0 did not store this time, and 1.1.0 did not for a debit. */
  @TimeColumn(nullable) deliveredAt!: Time | null;
  @TextColumn(nullable) walletTransactionId!: string | null;
  /** The balance in the wallet's answer, if the wallet took the call. */
  @BigIntColumn(nullable) balanceAfter!: number | null;
  @BigIntColumn(nullable) bonusBalanceAfter!: number | null;
  /** The part of a stake or credit that the wallet said was bonus money. */
  @BigIntColumn(nullable) bonusAmount!: number | null;
  /** When staff first resolved the call. Releases before 2.0.0 did not store this time. */
  @TimeColumn(nullable) resolvedAt!: Time | null;
}

/** Without this MAC, anyone who can write a row could make a server sign a credit. */
export const CALL_MAC: MacInput<Pick<WalletCall, 'operatorId' | 'walletId' | 'call'>> = (row) => [
  `wallet-call/${row.operatorId}`,
  `${row.walletId} ${JSON.stringify(row.call)}`,
];
