import { Entity, Index } from 'typeorm';
import type { Time } from '../../infra/common';
import {
  BigIntColumn,
  IntColumn,
  NameColumn,
  nullable,
  primary,
  TextColumn,
  TimeColumn,
  UuidColumn,
} from '../../infra/db';

/** The stakes that one server refused one player for one cause, within one quarter of an hour. */
@Entity('refused_stakes')
@Index('refused_stakes_by_time', ['operatorId', 'firstAt'])
@Index('refused_stakes_by_player', ['operatorId', 'playerId', 'firstAt'])
export class RefusedStake {
  @UuidColumn(primary) id!: string;
  @NameColumn(primary) operatorId!: string;
  /** Null if the server had too many rows waiting, and kept only the count. */
  @NameColumn(nullable) playerId!: string | null;
  @TextColumn() type!: 'refused_by_exclusion' | 'refused_by_limit';
  /** `kind`, `period` and `amount` describe the limit. */
  @TextColumn(nullable) kind!: string | null;
  @TextColumn(nullable) period!: string | null;
  @NameColumn(nullable) currency!: string | null;
  @BigIntColumn(nullable) amount!: number | null;
  @TimeColumn() firstAt!: Time;
  @TimeColumn() lastAt!: Time;
  @IntColumn() count!: number;
}
