import { Entity, Index } from 'typeorm';
import {
  BigIntColumn,
  HexColumn,
  NameColumn,
  nullable,
  primary,
  TextColumn,
  UuidColumn,
} from '../infra/db';

/** An entry of the books, in its place in their tree. Append-only. */
@Entity('book_leaves')
@Index('book_leaves_sealed_once', ['queuedAs', 'operatorId'], {
  unique: true,
  where: 'queued_as IS NOT NULL',
})
export class BookLeaf {
  @NameColumn(primary) operatorId!: string;
  @BigIntColumn(primary) index!: number;
  /** Its id in the queue, which for a transfer is the transfer's. Null for the sealer's own. */
  @UuidColumn(nullable) queuedAs!: string | null;
  /** As in `LogLeaf`. */
  @HexColumn() hashes!: string;
  /** Canonical JSON. */
  @TextColumn() entry!: string;
}
