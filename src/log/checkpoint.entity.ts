import { Entity } from 'typeorm';
import type { Time } from '../infra/common';
import {
  BigIntColumn,
  FlagColumn,
  HexColumn,
  NameColumn,
  primary,
  TextColumn,
  TimeColumn,
} from '../infra/db';

/** A signed state of a log. It is deleted after a day, if there is a later checkpoint. */
export abstract class StoredCheckpoint {
  @NameColumn(primary) operatorId!: string;
  @BigIntColumn(primary) size!: number;
  @HexColumn() rootHash!: string;
  @TextColumn() note!: string;
  @TimeColumn() signedAt!: Time;
}

@Entity('checkpoints')
export class CheckpointRow extends StoredCheckpoint {}

/** A checkpoint of the books also holds what the sealer must remember of the entries so far. */
@Entity('book_checkpoints')
export class BookCheckpoint extends StoredCheckpoint {
  /** A mark is a `rounds` entry, which ties the books to the round log. These are both logs' sizes at the last mark. */
  @BigIntColumn() markedRounds!: number;
  @BigIntColumn() markedEntries!: number;
  @TimeColumn() markedAt!: Time;
  /** The value in the last `wallet_use` entry. */
  @FlagColumn() outside!: boolean;
}
