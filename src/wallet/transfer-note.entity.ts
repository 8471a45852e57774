import { Entity } from 'typeorm';
import { NameColumn, nullable, primary, TextColumn, UuidColumn } from '../infra/db';

/** Who made a transfer, and why. Beside the ledger, whose rows are nearly all of play. Append-only. */
@Entity('transfer_notes')
export class TransferNote {
  /** Of its ledger entry. */
  @UuidColumn(primary) id!: string;
  @NameColumn(primary) operatorId!: string;
  @UuidColumn(nullable) keyId!: string | null;
  @TextColumn(nullable) reference!: string | null;
  @TextColumn(nullable) reason!: string | null;
}

export type Noted = Omit<TransferNote, 'id' | 'operatorId'> & { keyName: string | null };
