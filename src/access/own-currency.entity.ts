import { Entity } from 'typeorm';
import {
  FlagColumn,
  IntColumn,
  NameColumn,
  primary,
  TimeColumn,
} from '../platform/database/columns';
import type { Time } from '../platform/time';

/** A currency that an operator has defined. Append-only, since amounts are stored in it. */
@Entity('currencies')
export class OwnCurrency {
  @NameColumn(primary) operatorId!: string;
  @NameColumn(primary) code!: string;
  @IntColumn() decimals!: number;
  @FlagColumn() playMoney!: boolean;
  @TimeColumn() createdAt!: Time;
}
