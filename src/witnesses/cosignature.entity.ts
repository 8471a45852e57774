import { Entity } from 'typeorm';
import type { LogName } from '../evidence';
import type { Time } from '../infra/common';
import { BigIntColumn, NameColumn, nullable, primary, TextColumn, TimeColumn } from '../infra/db';

/** Where one witness stands with one log. */
@Entity('cosignatures')
export class CosignatureRow {
  @NameColumn(primary) operatorId!: string;
  @NameColumn(primary) key!: string;
  @TextColumn(primary) log!: LogName;
  /** Of the last checkpoint that it cosigned. These three are null until it has. */
  @BigIntColumn(nullable) size!: number | null;
  @TextColumn(nullable) line!: string | null;
  @TimeColumn(nullable) cosignedAt!: Time | null;
  /** Why it would not cosign. Only a cosignature clears this. */
  @TextColumn(nullable) refusal!: string | null;
  /** Why the last submission got no verdict. */
  @TextColumn(nullable) lastError!: string | null;
}
