import { Entity, Index } from 'typeorm';
import { nullable, TextColumn, UuidColumn } from '../infra/db';
import { StoredLeaf } from './log-leaf.entity';

/** A sealed entry of the books. */
@Entity('book_leaves')
@Index('book_leaves_sealed_once', ['queuedAs', 'operatorId'], {
  unique: true,
  where: 'queued_as IS NOT NULL',
})
export class BookLeaf extends StoredLeaf {
  /** The id that the entry had in the queue. Null for an entry that the sealer wrote itself. */
  @UuidColumn(nullable) queuedAs!: string | null;
  /** Canonical JSON. */
  @TextColumn() entry!: string;
}
