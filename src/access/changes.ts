import { v7 as uuidv7 } from 'uuid';
import type { Transaction } from '../platform/database/database';
import type { Author } from './caller';
import { Change } from './change.entity';

type Details = Pick<Change, 'subject' | 'subjectId' | 'action'> &
  Partial<Pick<Change, 'reason' | 'before' | 'after'>>;

/** Takes the change's own transaction, so that neither can commit without the other. */
export async function recordChange(tx: Transaction, author: Author, details: Details) {
  const { operatorId, keyId } = author;
  const at = await tx.now();
  await tx.entities.insert(Change, { id: uuidv7(), operatorId, keyId, at, ...details });
}
