import { CALENDAR_UNITS } from '../../infra/common';
import { In, optional, orNull, Out, Paged, PageOf, PeriodQuery } from '../../infra/http';
import {
  currency,
  large,
  list,
  matching,
  money,
  object,
  oneOfGrowing,
  playerId,
  reason,
  small,
  time,
  uuid,
} from '../../infra/validation';
import { KeyName } from '../../operators';
import { EXCLUSION_KINDS, LIMIT_KINDS } from '../../players';
import { ReportPeriod } from '../../reports';

export const LIMIT_EVENTS = [
  'limit_added',
  'limit_lowered',
  'limit_raised',
  'limit_removed',
  'limit_kept',
];
export const REFUSAL_EVENTS = ['refused_by_exclusion', 'refused_by_limit'];

const type = oneOfGrowing([
  'exclusion_began',
  'exclusion_ended',
  ...LIMIT_EVENTS,
  ...REFUSAL_EVENTS,
]);
const kind = oneOfGrowing([...EXCLUSION_KINDS, ...LIMIT_KINDS]);
const KIND = 'The kind of the exclusion or limit. Null for a stake that an exclusion refused.';

export const eventId = matching(
  /^[!-~]{1,100}$/,
  'the id of an event',
  '019b5473-6a10-7c3e-9d52-3f1a8be07c44',
);

export class ProtectionQuery extends PeriodQuery {
  @In(playerId, 'Only this player.', optional) playerId?: string;
}

export class ProtectionFilter extends ProtectionQuery {
  @In(type, 'Only events of this type.', optional) type?: string;
}

export class ProtectionSearch extends Paged(ProtectionFilter) {}

export class ProtectionEvent {
  @Out(eventId, 'The event.') id!: string;
  @Out(time, 'When it happened. For refused stakes, this is the first refusal.') at!: string;
  @Out(type, 'What happened. `limit_kept` means that a waiting change of a limit was withdrawn.')
  type!: string;
  @Out(
    playerId,
    'The player. Null for refusals that an overloaded server could only count.',
    orNull,
  )
  playerId!: string | null;
  @Out(kind, KIND, orNull) kind!: string | null;
  @Out(
    oneOfGrowing([...CALENDAR_UNITS, 'session']),
    'The limit’s period. `session` is the policy’s cap on a session’s loss.',
    orNull,
  )
  period!: string | null;
  @Out(currency, 'The currency of the limit or stake.', orNull) currency!: string | null;
  @Out(money, 'The limit’s new amount, or the amount of the limit that refused the stake.', orNull)
  amount!: number | null;
  @Out(money, 'The limit’s amount before the change.', orNull) previousAmount!: number | null;
  @Out(
    time,
    'When a limit’s change applies. The policy can delay a change that loosens a limit.',
    orNull,
  )
  effectiveAt!: string | null;
  @Out(time, 'The exclusion’s end, as it stood at this event. Null if there was no end.', orNull)
  until!: string | null;
  @Out(time, 'When the exclusion was lifted.', orNull) liftedAt!: string | null;
  @Out(small(1), 'How many stakes were refused. For any other event, this is 1.') count!: number;
  @Out(time, 'When the last of those stakes was refused.', orNull) lastAt!: string | null;
  @Out(reason, 'Why staff made the change.', orNull) reason!: string | null;
  @Out(uuid, 'The key that made the change.', orNull) keyId!: string | null;
  @KeyName() keyName!: string | null;
}

export class ProtectionEventPage extends PageOf(ProtectionEvent) {}

export class ProtectionTotal {
  @Out(type, 'What happened.') type!: string;
  @Out(kind, KIND, orNull) kind!: string | null;
  @Out(large(12), 'How many exclusions, changes of a limit, or refused stakes there were.')
  count!: number;
  @Out(large(9), 'How many different players they concerned.') players!: number;
}

export class ProtectionReport extends ReportPeriod {
  @Out(
    list(object(ProtectionTotal)),
    'By type and kind. What did not happen in the period has no row.',
  )
  totals!: ProtectionTotal[];
}
