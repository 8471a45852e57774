import { Entity, Index } from 'typeorm';
import { NameColumn, nullable, primary, TextColumn, UuidColumn } from '../infra/db';

/** Who made a transfer, and why. It has its own table, because few ledger rows are transfers. Append-only. */
@Entity('transfer_notes')
@Index('transfer_notes_by_reference', ['reference', 'operatorId'], {
  where: 'reference IS NOT NULL',
})
export class TransferNote {
  /** The id of the transfer's ledger entry. */
  @UuidColumn(primary) id!: string;
  @NameColumn(primary) operatorId!: string;
  @UuidColumn(nullable) keyId!: string | null;
  @TextColumn(nullable) reference!: string | null;
  @TextColumn(nullable) reason!: string | null;
}

export type Noted = Omit<TransferNote, 'id' | 'operatorId'> & { keyName: string | null };
