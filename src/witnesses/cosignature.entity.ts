import { Entity } from 'typeorm';
import type { LogName } from '../evidence';
import type { Time } from '../infra/common';
import { BigIntColumn, NameColumn, nullable, primary, TextColumn, TimeColumn } from '../infra/db';

/** The latest state of one log at one witness. */
@Entity('cosignatures')
export class CosignatureRow {
  @NameColumn(primary) operatorId!: string;
  @NameColumn(primary) key!: string;
  @TextColumn(primary) log!: LogName;
  /** These three describe the last cosigned checkpoint, and are null before the first. */
  @BigIntColumn(nullable) size!: number | null;
  @TextColumn(nullable) line!: string | null;
  @TimeColumn(nullable) cosignedAt!: Time | null;
  /** Why the witness refused. Only a cosignature clears this. */
  @TextColumn(nullable) refusal!: string | null;
  /** Why the last submission got neither a cosignature nor a refusal. */
  @TextColumn(nullable) lastError!: string | null;
}
