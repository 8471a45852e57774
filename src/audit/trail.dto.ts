import { ApiSchema } from '@nestjs/swagger';
import { SUBJECTS } from '../evidence';
import { In, optional, orNull, Out, Paged, PageOf, PeriodQuery } from '../infra/http';
import {
  anyObject,
  currency,
  line,
  oneOfGrowing,
  playerId,
  reason,
  time,
  uuid,
} from '../infra/validation';
import { CHANGE_ACTIONS, KeyName } from '../operators';
import { AuditEntry, entryKind, MAX_CLOCK_GAP_SECONDS, transferReference } from '../wallet';

const subject = oneOfGrowing(SUBJECTS);
const subjectId = line(128, 'roma-1');

export class EntryFilter extends PeriodQuery {
  @In(playerId, 'This player’s entries.', optional) playerId?: string;
  @In(currency, 'Entries in this currency.', optional) currency?: string;
  @In(uuid, 'This round’s entries.', optional) roundId?: string;
  @In(entryKind, 'Entries of this kind.', optional) kind?: string;
  @In(
    uuid,
    `The entry with this id. A stake or payout of the built-in wallet is found only if the clocks of the server and the database were within ${MAX_CLOCK_GAP_SECONDS} seconds.`,
    optional,
  )
  transactionId?: string;
  @In(transferReference, 'The deposits and withdrawals with this reference.', optional)
  reference?: string;
}

export class EntrySearch extends Paged(EntryFilter) {}

export class AuditEntryPage extends PageOf(AuditEntry) {}

export class ChangeFilter extends PeriodQuery {
  @In(subject, 'Changes to this kind of thing.', optional) subject?: string;
  @In(subjectId, 'Changes to the thing with this id.', optional) subjectId?: string;
}

export class ChangeSearch extends Paged(ChangeFilter) {}

@ApiSchema({ name: 'Change' })
export class ChangeView {
  @Out(uuid, 'The change.') id!: string;
  @Out(time, 'When it was made.') at!: string;
  @Out(subject, 'What kind of thing changed.') subject!: string;
  @Out(subjectId, 'The id of the thing that changed.') subjectId!: string;
  @Out(oneOfGrowing(CHANGE_ACTIONS), 'What was done.') action!: string;
  @Out(uuid, 'The key that made the change. Null for the command line.', orNull) keyId!:
    string | null;
  @KeyName() keyName!: string | null;
  @Out(reason, 'Why, if that was given.', orNull) reason!: string | null;
  @Out(anyObject, 'The values before the change. Null if the thing did not exist.', orNull)
  before!: object | null;
  @Out(anyObject, 'The values after the change. Null if the thing no longer exists.', orNull)
  after!: object | null;
}

export class ChangePage extends PageOf(ChangeView) {}
