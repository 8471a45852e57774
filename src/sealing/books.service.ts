import { Injectable } from '@nestjs/common';
import { v7 as uuidv7 } from 'uuid';
import type { BookEntry } from '../evidence/books';
import { canonicalJson } from '../evidence/leaf';
import type { Reader } from '../platform/database/database';
import { RowSet } from '../platform/database/row-set';
import { Sql } from '../platform/database/sql';
import { Keyring } from '../platform/keyring';
import { ENTRY_MAC, QueuedEntry } from './queued-entry.entity';

type Queued = Pick<QueuedEntry, 'id' | 'at' | 'entry' | 'mac'>;

const QUEUED = new RowSet<Queued>({ id: 'uuid', at: 'timestamptz', entry: 'text', mac: 'hex' });

export const queuedAs = (keyring: Keyring, operatorId: string, entry: BookEntry): Queued =>
  keyring.signed(ENTRY_MAC, {
    operatorId,
    id: uuidv7(),
    at: entry.at,
    entry: canonicalJson(entry),
  });

export const queueEntries = (operatorId: string, rows: Queued[]): Sql =>
  QUEUED.insertFor(operatorId, 'book_queue', rows);

@Injectable()
export class BooksService {
  constructor(private readonly keyring: Keyring) {}

  /** In the transaction of what the entries tell of, so that neither can commit without the other. */
  async write(tx: Reader, operatorId: string, entries: BookEntry[]): Promise<void> {
    await tx.rows(
      queueEntries(
        operatorId,
        entries.map((entry) => queuedAs(this.keyring, operatorId, entry)),
      ),
    );
  }
}
