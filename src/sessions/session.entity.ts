import { Entity, ForeignKey, Index } from 'typeorm';
import type { Time } from '../infra/common';
import type { MacInput } from '../infra/crypto';
import {
  BigIntColumn,
  forSearches,
  HexColumn,
  IntColumn,
  JsonColumn,
  NameColumn,
  nullable,
  primary,
  TextColumn,
  TimeColumn,
  UuidColumn,
} from '../infra/db';
import { GameTable } from '../tables';
import type { DisplayId } from './new-session.dto';

@Entity('sessions')
// Partial, so that Postgres never reads all of it for an operator's sake.
@Index('sessions_by_token', ['tokenHash', 'operatorId'], {
  unique: true,
  where: 'token_hash IS NOT NULL',
})
@Index('sessions_by_time', ['operatorId', 'startedAt', 'id'], forSearches('started_at'))
@Index('sessions_by_player', ['operatorId', 'playerId', 'startedAt'], forSearches('started_at'))
@Index('sessions_by_table', ['operatorId', 'tableId', 'startedAt'], forSearches('started_at'))
@Index('sessions_by_key', ['operatorId', 'keyId', 'startedAt'], forSearches('started_at'))
// An index on `expires_at` would have to be written at each renewal.
@Index('sessions_open', ['operatorId', 'startedAt'], {
  where: "started_at >= '-infinity' AND ended_at IS NULL",
})
@ForeignKey(() => GameTable, ['operatorId', 'tableId'], ['operatorId', 'id'], {
  name: 'sessions_table',
})
export class Session {
  @UuidColumn(primary) id!: string;
  @NameColumn(primary) operatorId!: string;
  @NameColumn() playerId!: string;
  @NameColumn() tableId!: string;
  @HexColumn() tokenHash!: string;
  @TextColumn() locale!: string;
  @IntColumn() idleSeconds!: number;
  @IntColumn(nullable) realityCheckSeconds!: number | null;
  @TimeColumn(nullable) realityCheckDueAt!: Time | null;
  @TimeColumn() startedAt!: Time;
  /** Moves on with each request. */
  @TimeColumn() expiresAt!: Time;
  /** Set when the session is ended, or a few minutes after it expires. */
  @TimeColumn(nullable) endedAt!: Time | null;
  @HexColumn() mac!: string;

  /** The key that opened it. Null in the demo, and for a session of 1.0.0. */
  @UuidColumn(nullable) keyId!: string | null;
  /** Its stakes less what came back for them. It is kept up only under a policy's cap. */
  @BigIntColumn({ default: 0 }) lost!: number;

  /** Null if the session has its table's theme. */
  @NameColumn(nullable) themeId!: string | null;

  // What the casino launched it with, which a trigger keeps from changing.
  @HexColumn(nullable) encryptedReference!: string | null;
  @TextColumn(nullable) lobbyUrl!: string | null;
  @TextColumn(nullable) cashierUrl!: string | null;
  @JsonColumn(nullable) displayIds!: DisplayId[] | null;
  @BigIntColumn(nullable) maxBet!: number | null;
}

type Named = Pick<Session, 'operatorId' | 'id' | 'playerId' | 'tableId' | 'tokenHash' | 'maxBet'>;

/** Without it, whoever can write a row could make a token and play as anyone. */
export const SESSION_MAC: MacInput<Named> = ({
  operatorId,
  id,
  playerId,
  tableId,
  tokenHash,
  maxBet,
}) => [
  `session/${operatorId}`,
  JSON.stringify([
    id,
    playerId,
    tableId,
    tokenHash,
    ...(typeof maxBet === 'number' ? [maxBet] : []),
  ]),
];
