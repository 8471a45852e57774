import { Check, Entity, Index } from 'typeorm';
import {
  BigIntColumn,
  IntColumn,
  NameColumn,
  nullable,
  primary,
  TextColumn,
  TimeColumn,
  UuidColumn,
} from '../../platform/database/columns';
import type { Time } from '../../platform/time';

/** A player's part in a round. Once it is paid, a trigger refuses any change. */
@Entity('round_players')
@Check('round_players_closed', '(staked IS NULL) = (paid IS NULL)')
@Index('round_players_history', ['operatorId', 'playerId', 'listedAt', 'roundId'])
export class RoundPlayerRow {
  @UuidColumn(primary) roundId!: string;
  @UuidColumn() sessionId!: string;
  /** The round's end, or its start while it is open: the order of the player's history. */
  @TimeColumn() listedAt!: Time;
  /** Both are set when the round ends. */
  @BigIntColumn(nullable) staked!: number | null;
  @BigIntColumn(nullable) paid!: number | null;
  @IntColumn({ array: true }) seats!: number[];
  @NameColumn() operatorId!: string;
  @NameColumn(primary) playerId!: string;
  @TextColumn(nullable) clientSeed!: string | null;
}
