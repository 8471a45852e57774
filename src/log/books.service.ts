import { Injectable } from '@nestjs/common';
import { v7 as uuidv7 } from 'uuid';
import { type BookEntry, canonicalJson, type EntryOf, hashOfLeafText } from '../evidence';
import { Keyring, nodeHashes } from '../infra/crypto';
import type { Reader } from '../infra/db';
import { BooksRepository, type Queued, queueEntries } from './books.repository';
import { booksOf } from './logs';
import { ENTRY_MAC } from './queued-entry.entity';
import { SealedLogService } from './sealed-log.service';

export const queuedAs = (keyring: Keyring, operatorId: string, entry: BookEntry): Queued =>
  keyring.signed(ENTRY_MAC, {
    operatorId,
    id: entry.type === 'transfer' ? entry.id : uuidv7(),
    at: entry.at,
    entry: canonicalJson(entry),
  });

@Injectable()
export class BooksService {
  constructor(
    private readonly books: BooksRepository,
    private readonly keyring: Keyring,
    private readonly log: SealedLogService,
  ) {}

  /** A transfer's entry, if a MAC or the books' checkpoint vouches for it. */
  async findTransfer(
    from: Reader,
    operatorId: string,
    id: string,
  ): Promise<EntryOf<'transfer'> | null> {
    const row = await this.books.findEntry(from, operatorId, id);
    if (!row) return null;
    const { entry, mac, index } = row;
    const isAuthentic =
      index === null
        ? this.keyring.isAuthentic(ENTRY_MAC, { operatorId, id, entry, mac })
        : (
            await this.log.holds(from, booksOf(operatorId), {
              index,
              hash: hashOfLeafText(nodeHashes, entry),
            })
          ).isHeld;
    const said = isAuthentic ? (JSON.parse(entry) as BookEntry) : null;
    return said?.type === 'transfer' ? said : null;
  }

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
