import { In, Out } from '../platform/http/fields';
import { choice, reason, slug } from '../platform/http/kinds';
import { type Opening, OPENINGS } from './operator.entity';

export const operatorName = slug('acme');
export const opening = choice('OpenOrClosed', OPENINGS);

export class Reasoned {
  @In(reason, 'Why, for the auditor.') reason!: string;
}

export class OperatorChange extends Reasoned {
  @In(opening, 'Closing refuses new bets at every table.') status!: Opening;
}

export class OperatorStatus {
  @Out(operatorName, 'The operator’s name.') id!: string;
  @Out(opening, 'Whether its tables take new bets.') status!: Opening;
}
