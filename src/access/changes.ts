import { v7 as uuidv7 } from 'uuid';
import type { Transaction } from '../platform/database/database';
import { latestOf } from '../platform/time';
import type { Author } from './caller';
import { Change } from './change.entity';

type Details = Pick<Change, 'subject' | 'subjectId' | 'action'> &
  Partial<Pick<Change, 'reason' | 'before' | 'after'>>;

/** Takes the change's own transaction, so that neither can commit without the other. */
export async function recordChange(tx: Transaction, author: Author, details: Details) {
  const { operatorId, keyId } = author;
  const changes = tx.repository(Change);
  const last = await changes.findOne({
    select: { at: true },
    where: { operatorId },
    order: { at: 'DESC' },
  });
  // Changes keep their order when the clock steps back.
  const at = latestOf(await tx.now(), last?.at);
  await changes.insert({ id: uuidv7(), operatorId, keyId, at, ...details });
}
