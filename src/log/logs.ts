import type { LogName } from '../evidence';
import { type Sql, sql } from '../infra/db';

/** One of an operator's two logs. */
export interface LogId {
  operatorId: string;
  name: LogName;
}

export const roundLogOf = (operatorId: string): LogId => ({ operatorId, name: 'rounds' });
export const booksOf = (operatorId: string): LogId => ({ operatorId, name: 'books' });

type LogTables = Record<'leaves' | 'checkpoints' | 'queue' | 'queuedAs' | 'queuedAt', Sql>;

/** Both logs are stored in the same way, each in its own tables. */
export const TABLES_OF: Record<LogName, LogTables> = {
  rounds: {
    leaves: sql`log_leaves`,
    checkpoints: sql`checkpoints`,
    queue: sql`seal_queue`,
    queuedAs: sql`round_id`,
    queuedAt: sql`ended_at`,
  },
  books: {
    leaves: sql`book_leaves`,
    checkpoints: sql`book_checkpoints`,
    queue: sql`book_queue`,
    queuedAs: sql`id`,
    queuedAt: sql`at`,
  },
};

/** When the oldest row that waits for either log was queued. `whose` is a condition on `operator_id`. */
export const oldestWaiting = (whose: Sql): Sql => sql`SELECT least(
  (SELECT min(ended_at) FROM seal_queue WHERE ${whose} AND refusal IS NULL),
  (SELECT min(at) FROM book_queue WHERE ${whose} AND refusal IS NULL))`;

export const sealingLag = (whose: Sql): Sql =>
  sql`SELECT greatest(0, extract(epoch FROM now() - (${oldestWaiting(whose)})))::float8`;
