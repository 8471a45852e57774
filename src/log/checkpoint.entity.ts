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

/** A signed state of a log. It is dropped after a day, once there is a later one. */
export abstract class StoredCheckpoint {
  @NameColumn(primary) operatorId!: string;
  @BigIntColumn(primary) size!: number;
  @HexColumn() rootHash!: string;
  @TextColumn() note!: string;
  @TimeColumn() signedAt!: Time;
}

@Entity('checkpoints')
export class CheckpointRow extends StoredCheckpoint {}

/** It also holds what the sealer needs to know of the entries under it. */
@Entity('book_checkpoints')
export class BookCheckpoint extends StoredCheckpoint {
  /** Of the last mark: the round log's size, the books' size with it, and its time. */
  @BigIntColumn() markedRounds!: number;
  @BigIntColumn() markedEntries!: number;
  @TimeColumn() markedAt!: Time;
  /** What the last `wallet_use` said. */
  @FlagColumn() outside!: boolean;
}
