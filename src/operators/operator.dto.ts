import { In, optional, Out } from '../infra/http';
import { choice, flag, list, object, oneOfGrowing, reason, slug } from '../infra/validation';
import { OPENINGS, type OpenOrClosed, type Operator } from './operator.entity';
import { LossCapKey, MAX_LOSS_CAPS, Policy, POLICY_FIELDS } from './policy.dto';

export const operatorName = slug('acme');
export const opening = choice('OpenOrClosed', OPENINGS);

export class Reasoned {
  @In(reason, 'Why, for the auditor.') reason!: string;
}

export class OperatorChange extends Reasoned {
  @In(opening, 'Closing refuses new bets at every table.', optional) status?: OpenOrClosed;

  @In(
    object(Policy),
    'The policy’s fields to set. Other fields stay as they are. So do the `sessionLossCaps` of other currencies.',
    optional,
  )
  policy?: Policy;

  @In(
    list(oneOfGrowing(POLICY_FIELDS), { minItems: 0, maxItems: 64 }),
    'Fields of the policy to turn off.',
    optional,
  )
  removePolicy?: (keyof Policy)[];

  @In(
    list(object(LossCapKey), { minItems: 0, maxItems: MAX_LOSS_CAPS }),
    'Currencies whose session cap is to be removed.',
    optional,
  )
  removeSessionLossCaps?: LossCapKey[];
}

export class OperatorStatus {
  @Out(operatorName, 'The operator’s name.') id!: string;
  @Out(opening, 'Whether its tables take new bets.') status!: OpenOrClosed;
  @Out(object(Policy), 'What every table and session obeys.') policy!: Policy;
  @Out(flag, 'Whether the operator’s partner has stopped new bets. `status` cannot undo that.')
  suspended!: boolean;
}

export const viewOfOperator = ({ id, status, policy, suspended }: Operator): OperatorStatus => ({
  id,
  status,
  policy: policy ?? {},
  suspended,
});

export class OptionalReason {
  @In(reason, 'Why, for the auditor.', optional) reason?: string;
}
