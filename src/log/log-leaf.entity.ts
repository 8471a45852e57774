import { Entity, Index } from 'typeorm';
import { BigIntColumn, HexColumn, NameColumn, primary, UuidColumn } from '../infra/db';

/** A round's leaf in its operator's Merkle tree. Rows are only ever added. */
@Entity('log_leaves')
@Index('log_leaves_by_round', ['roundId', 'operatorId'], { unique: true })
export class LogLeaf {
  @NameColumn(primary) operatorId!: string;
  @BigIntColumn(primary) index!: number;
  @UuidColumn() roundId!: string;
  /** The leaf's hash, and then the hash of each subtree that the leaf completes. So these rows hold the whole tree. */
  @HexColumn() hashes!: string;
}
