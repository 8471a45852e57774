import { Entity, ForeignKey, Index } from 'typeorm';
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
} from '../platform/database/columns';
import type { Covered } from '../platform/keyring';
import type { Time } from '../platform/time';
import { GameTable } from '../tables/table.entity';
import type { DisplayId } from './new-session.dto';

@Entity('sessions')
@Index('sessions_by_token', ['tokenHash', 'operatorId'], { unique: true })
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
  /** Set when the operator ends it. */
  @TimeColumn(nullable) endedAt!: Time | null;
  @HexColumn() mac!: string;

  // What the casino launched it with, which a trigger keeps from changing.
  @HexColumn(nullable) encryptedReference!: string | null;
  @TextColumn(nullable) lobbyUrl!: string | null;
  @TextColumn(nullable) cashierUrl!: string | null;
  @JsonColumn(nullable) displayIds!: DisplayId[] | null;
  @BigIntColumn(nullable) maxBet!: number | null;
}

type Named = Pick<Session, 'operatorId' | 'id' | 'playerId' | 'tableId' | 'tokenHash' | 'maxBet'>;

/** Without it, whoever can write a row could make a token and play as anyone. */
export const SESSION_MAC: Covered<Named> = ({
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
