import { Injectable } from '@nestjs/common';
import { v7 as uuidv7 } from 'uuid';
import { type BookEntry, canonicalJson, hashOfLeafText } from '../evidence';
import { Keyring, nodeHashes } from '../infra/crypto';
import type { Reader } from '../infra/db';
import { entryById, type Queued, queueEntries } from './books.repository';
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
    private readonly keyring: Keyring,
    private readonly log: SealedLogService,
  ) {}

  /** A transfer's entry, if a MAC or the books' checkpoint vouches for it. */
  async findTransfer(from: Reader, operatorId: string, id: string) {
    const [row] = await from.rows(entryById(operatorId, id));
    if (!row) return null;
    const { entry, mac, index } = row;
    const hash = hashOfLeafText(nodeHashes, entry);
    const isAuthentic =
      index === null
        ? this.keyring.isAuthentic(ENTRY_MAC, { operatorId, id, entry, mac })
        : (await this.log.holds(from, booksOf(operatorId), { index, hash })).isHeld;
    const parsed = isAuthentic ? (JSON.parse(entry) as BookEntry) : null;
    return parsed?.type === 'transfer' ? parsed : null;
  }

  /** Pass the transaction of the change that the entries describe, so that neither can commit without the other. */
  async write(tx: Reader, operatorId: string, entries: BookEntry[]): Promise<void> {
    const rows = entries.map((entry) => queuedAs(this.keyring, operatorId, entry));
    await tx.rows(queueEntries(operatorId, rows));
  }
}
