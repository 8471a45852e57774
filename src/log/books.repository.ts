import { RowSet, type Sql, sql } from '../infra/db';
import type { QueuedEntry } from './queued-entry.entity';

export type Queued = Pick<QueuedEntry, 'id' | 'at' | 'entry' | 'mac'>;

const QUEUED = new RowSet<Queued>({ id: 'uuid', at: 'timestamptz', entry: 'text', mac: 'hex' });

export const queueEntries = (operatorId: string, rows: Queued[]): Sql =>
  QUEUED.insertFor(operatorId, 'book_queue', rows);

/** An entry has a MAC while it waits, and an index once it is sealed. */
export const entryById = (operatorId: string, id: string) =>
  sql<{ entry: string; mac: string; index: number | null }>`
    SELECT entry, mac, NULL AS index FROM book_queue WHERE operator_id = ${operatorId} AND id = ${id}
    UNION ALL SELECT entry, '', index FROM book_leaves WHERE operator_id = ${operatorId} AND queued_as = ${id}`;
