import { Injectable } from '@nestjs/common';
import { v7 as uuidv7 } from 'uuid';
import type { EntryOf } from '../evidence';
import { latestOf, type Time } from '../infra/common';
import { RowSet, type Sql, type Transaction } from '../infra/db';
import { BooksService } from '../log';
import type { Author } from './auth/caller';
import { Change } from './change.entity';

export type ChangeDetails = Pick<Change, 'subject' | 'subjectId' | 'action'> &
  Partial<Pick<Change, 'reason' | 'before' | 'after'>>;

type Made = Omit<Change, 'operatorId'>;

const CHANGES = new RowSet<Made>({
  id: 'uuid',
  at: 'timestamptz',
  subject: 'text',
  subjectId: 'text',
  action: 'text',
  keyId: 'uuid',
  reason: 'text',
  before: 'json',
  after: 'json',
});

export const insertChanges = (operatorId: string, changes: Made[]): Sql =>
  CHANGES.insertFor(operatorId, 'changes', changes);

/** The result is used both as the row of `changes` and as the entry in the books. */
export function changeMade(
  keyId: string | null,
  at: Time,
  details: ChangeDetails,
): Made & EntryOf<'change'> {
  const { subject, subjectId, action, reason = null, before = null, after = null } = details;
  return {
    type: 'change',
    id: uuidv7(),
    at,
    subject,
    subjectId,
    action,
    keyId,
    reason,
    before,
    after,
  };
}

@Injectable()
export class ChangesService {
  constructor(private readonly books: BooksService) {}

  /** Takes the change's own transaction, so that neither can commit without the other. */
  record(tx: Transaction, author: Author, details: ChangeDetails): Promise<void> {
    return this.recordAll(tx, author, [details]);
  }

  async recordAll(
    tx: Transaction,
    { operatorId, keyId }: Author,
    all: ChangeDetails[],
  ): Promise<void> {
    const last = await tx
      .repository(Change)
      .findOne({ select: { at: true }, where: { operatorId }, order: { at: 'DESC' } });
    // Changes keep their order when the clock steps back.
    const at = latestOf(await tx.now(), last?.at);
    const changes = all.map((details) => changeMade(keyId, at, details));
    await tx.rows(insertChanges(operatorId, changes));
    await this.books.write(tx, operatorId, changes);
  }
}
