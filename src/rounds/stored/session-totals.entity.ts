import { Entity } from 'typeorm';
import { BigIntColumn, NameColumn, primary, UuidColumn } from '../../infra/db';

/** The settled rounds in which a session bet. It is apart from `sessions`, so that a payout never waits for that row. */
@Entity('session_totals')
export class SessionTotalsRow {
  @UuidColumn(primary) sessionId!: string;
  @NameColumn(primary) operatorId!: string;
  @BigIntColumn() rounds!: number;
  @BigIntColumn() staked!: number;
  @BigIntColumn() paid!: number;
}
