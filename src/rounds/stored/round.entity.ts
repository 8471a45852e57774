import { Check, Column, Entity, Index } from 'typeorm';
import type { RoundStatus, Wager } from '../../game/engine';
import type { Time } from '../../infra/common';
import {
  BigIntColumn,
  HexColumn,
  IntColumn,
  JsonColumn,
  NameColumn,
  nullable,
  primary,
  TextColumn,
  TimeColumn,
  UuidColumn,
} from '../../infra/db';

/** The last two are added when the round ends. The view `round_players` gives these as columns. */
export type PackedPlayer = [
  playerId: string,
  sessionId: string,
  seats: number[],
  clientSeed: string | null,
  staked?: number,
  paid?: number,
];

/** The view `round_wagers` gives these as columns. The seat is 0 if the round was edited while it was open. */
export type PackedWager = [
  playerId: string,
  seat: number,
  wager: Wager,
  staked: number,
  paid: number,
  /** The bonus money in all of the player's stakes, if there was any. Only the player's first line has it. */
  bonusStaked?: number,
];

/** It always holds, and keeps Postgres from using these indexes to find one round by its operator. */
const BY_TIME = { where: 'ended_at IS NOT NULL' };

/** An ended round, whole. It is written once, and an open round is in its `TableInstance` until then. */
@Entity('rounds')
@Check('rounds_have_ended', "status IN ('settled', 'void')")
@Index('rounds_by_end', ['operatorId', 'endedAt'], BY_TIME)
@Index('rounds_by_table', ['operatorId', 'tableId', 'endedAt'], BY_TIME)
@Index('rounds_void', ['operatorId', 'endedAt', 'id'], { where: "status = 'void'" })
export class EndedRound {
  @UuidColumn(primary) id!: string;
  @TimeColumn() startedAt!: Time;
  @TimeColumn() endedAt!: Time;
  /** These two are the totals of all players. */
  @BigIntColumn() staked!: number;
  @BigIntColumn() paid!: number;
  @IntColumn() format!: number;
  @IntColumn() tableVersion!: number;
  @NameColumn(primary) operatorId!: string;
  @NameColumn() tableId!: string;
  @NameColumn() gameId!: string;
  @NameColumn() currency!: string;
  @TextColumn() status!: RoundStatus;
  /** The operator's wallet that it began with; null for the built-in one. */
  @UuidColumn(nullable) walletId!: string | null;
  @HexColumn() serverSeedHash!: string;
  /** Null only if it was damaged while the round was open. */
  @HexColumn(nullable) serverSeed!: string | null;
  /** Streams follow this from round to round. */
  @UuidColumn() nextRoundId!: string;
  @HexColumn() nextServerSeedHash!: string;
  @TextColumn(nullable) voidReason!: string | null;
  @UuidColumn(nullable) voidKeyId!: string | null;
  @Column({ type: 'json' }) players!: PackedPlayer[];
  /** See `event-lines.ts`. */
  @TextColumn() events!: string;
  @JsonColumn() wagers!: PackedWager[];
}
