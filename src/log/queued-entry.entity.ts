import { Entity, Index } from 'typeorm';
import type { Time } from '../infra/common';
import type { MacInput } from '../infra/crypto';
import { BigIntColumn, NameColumn, primary, TextColumn, TimeColumn, UuidColumn } from '../infra/db';
import { QueuedRow } from './queued-row';

/** An entry that waits for the sealer to give it a place in the books. */
@Entity('book_queue')
@Index('book_queue_waiting', ['operatorId', 'turn'], { where: 'refusal IS NULL' })
export class QueuedEntry extends QueuedRow {
  @UuidColumn(primary) id!: string;
  @NameColumn(primary) operatorId!: string;
  /** This number is drawn under the wallet's lock, so a wallet's transfers keep their order if the clock steps back. */
  @BigIntColumn({ generated: 'identity', generatedIdentity: 'ALWAYS' }) turn!: number;
  @TimeColumn() at!: Time;
  @TextColumn() entry!: string;
}

export const ENTRY_MAC: MacInput<Pick<QueuedEntry, 'operatorId' | 'id' | 'entry'>> = (row) => [
  `book-entry/${row.operatorId}`,
  `${row.id} ${row.entry}`,
];
