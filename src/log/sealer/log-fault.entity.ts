import { Entity } from 'typeorm';
import { NameColumn, primary, TextColumn } from '../../infra/db';

/** Why the sealer will not extend an operator's log. It goes when the log is whole again. */
@Entity('log_faults')
export class LogFault {
  @NameColumn(primary) operatorId!: string;
  @TextColumn() detail!: string;
}
