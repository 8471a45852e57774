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

/** A sealed entry of the books. Rows are only ever added. */
@Entity('book_leaves')
@Index('book_leaves_sealed_once', ['queuedAs', 'operatorId'], {
  unique: true,
  where: 'queued_as IS NOT NULL',
})
export class BookLeaf {
  @NameColumn(primary) operatorId!: string;
  @BigIntColumn(primary) index!: number;
  /** The id that the entry had in the queue. Null for an entry that the sealer wrote itself. */
  @UuidColumn(nullable) queuedAs!: string | null;
  /** As in `LogLeaf`. */
  @HexColumn() hashes!: string;
  /** Canonical JSON. */
  @TextColumn() entry!: string;
}
