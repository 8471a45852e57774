import { Entity, Index } from 'typeorm';
import type { Time } from '../../infra/common';
import { BigIntColumn, NameColumn, primary, TimeColumn, UuidColumn } from '../../infra/db';

/** Only an index, from a player's wallet to the rounds that they have finished. Append-only. */
@Entity('player_rounds')
// TypeORM cannot describe an index on an expression.
@Index('player_rounds_by_table', { synchronize: false })
export class PlayerRound {
  @BigIntColumn(primary) walletKey!: number;
  @TimeColumn(primary) endedAt!: Time;
  @UuidColumn(primary) roundId!: string;
  @NameColumn(primary) operatorId!: string;
  @NameColumn() tableId!: string;
}
