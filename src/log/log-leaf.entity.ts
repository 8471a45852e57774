import { Entity, Index } from 'typeorm';
import { BigIntColumn, HexColumn, NameColumn, primary, UuidColumn } from '../infra/db';

/** A round's place in its operator's Merkle tree. Append-only. */
@Entity('log_leaves')
@Index('log_leaves_by_round', ['roundId', 'operatorId'], { unique: true })
export class LogLeaf {
  @NameColumn(primary) operatorId!: string;
  @BigIntColumn(primary) index!: number;
  @UuidColumn() roundId!: string;
  /** The leaf's hash, then that of each subtree that it completes: the whole tree, a row a round. */
  @HexColumn() hashes!: string;
}
