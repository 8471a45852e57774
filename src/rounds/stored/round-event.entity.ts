import { Entity } from 'typeorm';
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

/** An event as it is served, one column a field. Append-only. */
@Entity('round_events')
export class RoundEventRow {
  @UuidColumn(primary) roundId!: string;
  @TimeColumn() at!: Time;
  @BigIntColumn(nullable) amount!: number | null;
  @IntColumn(primary) seq!: number;
  @IntColumn(nullable) position!: number | null;
  @IntColumn(nullable) step!: number | null;
  @IntColumn(nullable) seat!: number | null;
  @IntColumn(nullable) hand!: number | null;
  @NameColumn() operatorId!: string;
  @TextColumn() type!: string;
  @TextColumn(nullable) card!: string | null;
  @TextColumn(nullable) action!: string | null;
  @TextColumn(nullable) by!: string | null;
  @TextColumn(nullable) outcome!: string | null;
  @UuidColumn(nullable) sessionId!: string | null;
}
