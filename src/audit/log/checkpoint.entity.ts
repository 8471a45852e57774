import { Entity } from 'typeorm';
import {
  BigIntColumn,
  HexColumn,
  NameColumn,
  primary,
  TextColumn,
  TimeColumn,
} from '../../platform/database/columns';
import type { Time } from '../../platform/time';

/** A signed state of an operator's log. Append-only. */
@Entity('checkpoints')
export class CheckpointRow {
  @NameColumn(primary) operatorId!: string;
  @BigIntColumn(primary) size!: number;
  @HexColumn() rootHash!: string;
  @TextColumn() note!: string;
  @TimeColumn() signedAt!: Time;
}
