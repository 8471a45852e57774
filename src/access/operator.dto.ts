import { In, optional, Out } from '../platform/http/fields';
import { choice, object, reason, slug } from '../platform/http/kinds';
import { type OpenOrClosed, OPENINGS } from './operator.entity';
import { Policy } from './policy.dto';

export const operatorName = slug('acme');
export const opening = choice('OpenOrClosed', OPENINGS);

export class Reasoned {
  @In(reason, 'Why, for the auditor.') reason!: string;
}

export class OperatorChange extends Reasoned {
  @In(opening, 'Closing refuses new bets at every table.', optional) status?: OpenOrClosed;
  @In(object(Policy), 'Replaces the whole policy. An empty one turns it off.', optional)
  policy?: Policy;
}

export class OperatorStatus {
  @Out(operatorName, 'The operator’s name.') id!: string;
  @Out(opening, 'Whether its tables take new bets.') status!: OpenOrClosed;
  @Out(object(Policy), 'What every table and session obeys.') policy!: Policy;
}
