import { v7 as uuidv7 } from 'uuid';
import { only, type Transaction } from '../platform/database/database';
import { NOW, sql } from '../platform/database/sql';
import type { Time } from '../platform/time';
import type { Author } from './caller';
import { Change } from './change.entity';

type Details = Pick<Change, 'subject' | 'subjectId' | 'action'> &
  Partial<Pick<Change, 'reason' | 'before' | 'after'>>;

/** Takes the change's own transaction, so that neither can commit without the other. */
export async function recordChange(tx: Transaction, author: Author, details: Details) {
  const { operatorId, keyId } = author;
  // Changes keep their order when the clock steps back.
  const { at } = only(
    await tx.rows(sql<{ at: Time }>`
      SELECT greatest(${NOW}, max(at)) AS at FROM changes WHERE operator_id = ${operatorId}`),
  );
  await tx.entities.insert(Change, { id: uuidv7(), operatorId, keyId, at, ...details });
}
