import { Entity } from 'typeorm';
import {
  BigIntColumn,
  NameColumn,
  primary,
  TimeColumn,
  UuidColumn,
} from '../../platform/database/columns';
import type { Time } from '../../platform/time';

/** Only an index, from a player's wallet to the rounds that they have finished. Append-only. */
@Entity('player_rounds')
export class PlayerRound {
  @BigIntColumn(primary) walletKey!: number;
  @TimeColumn(primary) endedAt!: Time;
  @UuidColumn(primary) roundId!: string;
  @NameColumn(primary) operatorId!: string;
}
