import { Entity } from 'typeorm';
import type { Time } from '../../infra/common';
import { FlagColumn, IntColumn, NameColumn, primary, TimeColumn } from '../../infra/db';

/** A currency that an operator has defined. Append-only, since amounts are stored in it. */
@Entity('currencies')
export class OwnCurrency {
  @NameColumn(primary) operatorId!: string;
  @NameColumn(primary) code!: string;
  @IntColumn() decimals!: number;
  @FlagColumn() playMoney!: boolean;
  @TimeColumn() createdAt!: Time;
}
