import { In, Out, PageOf } from '../infra/http';
import { currency, flag, list, object, slug } from '../infra/validation';
import { OperatorStatus, Reasoned } from '../operators';
import { AuditStatus } from '../ops';
import { RevenueTotal } from '../reports';

export class NewOperator {
  @In(
    slug('roma-casino'),
    'The operator’s name, for good. No two operators of a server have the same name.',
  )
  id!: string;
}

export class Suspension extends Reasoned {
  @In(flag, 'True refuses new bets at every table. Rounds under way can still be finished.')
  suspended!: boolean;
}

export class OperatorPage extends PageOf(OperatorStatus) {}

export class OperatorSummary {
  @Out(object(OperatorStatus), 'The operator.') operator!: OperatorStatus;
  @Out(list(object(RevenueTotal)), 'Its revenue in real money, by currency.')
  revenue!: RevenueTotal[];
  @Out(object(AuditStatus), 'Its alarms, owed money and delays now.') status!: AuditStatus;
}

export class PartnerReport {
  @Out(list(object(OperatorSummary)), 'Each operator, by name.') operators!: OperatorSummary[];
  @Out(
    list(object(RevenueTotal)),
    'The revenue of all operators, by currency. An operator’s own currency is left out, because its code may mean something else at another operator.',
  )
  totals!: RevenueTotal[];
  @Out(list(currency), 'The currencies that are left out, because a sum passes 2^53.')
  currenciesTooLarge!: string[];
}
