import { Entity, Index } from 'typeorm';
import { BigIntColumn, HexColumn, NameColumn, primary, UuidColumn } from '../infra/db';

/** A leaf of either log's Merkle tree. Rows are only ever added. */
export abstract class StoredLeaf {
  @NameColumn(primary) operatorId!: string;
  @BigIntColumn(primary) index!: number;
  /** The leaf's hash, and then the hash of each subtree that the leaf completes. So these rows hold the whole tree. */
  @HexColumn() hashes!: string;
}

@Entity('log_leaves')
@Index('log_leaves_by_round', ['roundId', 'operatorId'], { unique: true })
export class LogLeaf extends StoredLeaf {
  @UuidColumn() roundId!: string;
}
