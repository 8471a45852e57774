import { Entity } from 'typeorm';
import type { CalendarUnit, Time } from '../infra/common';
import { BigIntColumn, NameColumn, primary, TextColumn, TimeColumn } from '../infra/db';

/**
 * What a limited player has staked in one period, and been paid on those stakes. Play updates it, so
 * that checking a limit never reads the player's history. It can always be counted again from the ledger.
 */
@Entity('limit_tallies')
export class LimitUsageRow {
  @NameColumn(primary) operatorId!: string;
  @NameColumn(primary) playerId!: string;
  @NameColumn(primary) currency!: string;
  @TextColumn(primary) period!: CalendarUnit;
  @TimeColumn() startsAt!: Time;
  @TimeColumn() resetsAt!: Time;
  @BigIntColumn() staked!: number;
  @BigIntColumn() paid!: number;
}

export type LimitUsage = Omit<LimitUsageRow, 'operatorId' | 'playerId'>;
