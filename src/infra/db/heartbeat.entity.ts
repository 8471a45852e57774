import { Check, Entity } from 'typeorm';
import type { Time } from '../common';
import { IntColumn, primary, TimeColumn } from './columns';
import { sql } from './sql';

/** One row that running servers keep touching. A gap in it is an outage. */
@Entity('heartbeat')
@Check('heartbeat_one_row', 'id = 1')
export class Heartbeat {
  @IntColumn(primary) id!: number;
  @TimeColumn() beatAt!: Time;
  /** When the last outage ended. */
  @TimeColumn() resumedAt!: Time;
  /** It rises before each read from a standby, which must have caught up with it. */
  @TimeColumn({ default: () => "'1970-01-01 00:00:00+00'" }) markedAt!: Time;
}

/** The end of the last outage. */
export const RESUMED_AT = sql<{ resumedAt: Time }>`SELECT resumed_at FROM heartbeat WHERE id = 1`;
