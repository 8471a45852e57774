import { Check, Entity, Index } from 'typeorm';
import type { RoundStatus } from '../../engine/round';
import {
  BigIntColumn,
  FlagColumn,
  HexColumn,
  IntColumn,
  NameColumn,
  nullable,
  primary,
  TextColumn,
  TimeColumn,
  UuidColumn,
} from '../../platform/database/columns';
import type { Time } from '../../platform/time';

const OPEN = { where: 'ended_at IS NULL' };
const ENDED = { where: 'ended_at IS NOT NULL' };

/** A round without its players and events. Once it has ended, a trigger refuses any change. */
@Entity('rounds')
@Check('rounds_ended', "(status IN ('settled', 'void')) = (ended_at IS NOT NULL)")
@Check('rounds_seed_hidden', '(server_seed IS NULL) = (ended_at IS NULL)')
@Index('rounds_one_open', ['operatorId', 'tableId', 'holder'], { unique: true, ...OPEN })
@Index('rounds_by_deadline', ['deadline'], { where: 'deadline IS NOT NULL' })
@Index('rounds_by_end', ['operatorId', 'endedAt', 'id'], ENDED)
@Index('rounds_by_table', ['operatorId', 'tableId', 'endedAt', 'id'], ENDED)
@Index('rounds_void', ['operatorId', 'endedAt', 'id'], { where: "status = 'void'" })
export class RoundRow {
  @UuidColumn(primary) id!: string;
  @TimeColumn() startedAt!: Time;
  @TimeColumn(nullable) endedAt!: Time | null;
  /** When betting closes or the turn times out. */
  @TimeColumn(nullable) deadline!: Time | null;
  /** A server is working on the lapsed deadline; the others leave it until then. */
  @TimeColumn(nullable) claimedUntil!: Time | null;
  @BigIntColumn() staked!: number;
  @BigIntColumn() paid!: number;
  @IntColumn() format!: number;
  /** Counts the commands that have been committed. */
  @IntColumn() version!: number;
  @IntColumn() tableVersion!: number;
  /** The present deadline has already been renewed after an outage. */
  @FlagColumn() renewed!: boolean;
  @NameColumn() operatorId!: string;
  @NameColumn() tableId!: string;
  /** The player who has the table alone; empty at a shared table. */
  @NameColumn() holder!: string;
  @NameColumn() gameId!: string;
  @NameColumn() currency!: string;
  @TextColumn() status!: RoundStatus;
  /** The operator's wallet that it began with; null for the built-in one. */
  @UuidColumn(nullable) walletId!: string | null;
  @HexColumn() serverSeedHash!: string;
  @HexColumn(nullable) encryptedSeed!: string | null;
  /** While it is open: shows whether its rows are as the last command left them. */
  @HexColumn(nullable) mac!: string | null;
  @HexColumn(nullable) serverSeed!: string | null;
  /** Streams follow this from round to round. */
  @UuidColumn() nextRoundId!: string;
  @HexColumn() nextServerSeedHash!: string;
  @TextColumn(nullable) voidReason!: string | null;
  @UuidColumn(nullable) voidKeyId!: string | null;
}
