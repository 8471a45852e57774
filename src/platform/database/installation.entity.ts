import { Check, Entity } from 'typeorm';
import { HexColumn, IntColumn, primary } from './columns';

/** One row, which tells whether a server holds the secret that this database was made with. */
@Entity('installation')
@Check('installation_one_row', 'id = 1')
export class Installation {
  @IntColumn(primary) id!: number;
  @HexColumn() fingerprint!: string;
}
