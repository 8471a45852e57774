import { Entity } from 'typeorm';
import { NameColumn, primary, TextColumn } from '../../infra/db';

/** Why the sealer will not extend an operator's log. The row is deleted when sealing works again. */
@Entity('log_faults')
export class LogFault {
  @NameColumn(primary) operatorId!: string;
  @TextColumn() detail!: string;
}
