import { moneyIn } from '../output/money-text';
import type { PricedRound } from './voids';

/** What `ventuno audit` adds to the result of `verify`. */
export interface AuditSummary {
  /** The server's reports have been held against the logs up to here. */
  reportsCheckedTo: string | null;
  priced: PricedRound[];
  state: 'moved_on' | 'accepted' | 'unchanged';
}

const STATES: Record<AuditSummary['state'], string> = {
  moved_on: 'moved on, with dated checkpoints',
  accepted: 'moved on, with the findings recorded as accepted',
  unchanged: 'left as it was, so the next run meets the same findings unless it is given --accept',
};

const MAX_LISTED = 50;

export function* auditInWords({
  reportsCheckedTo,
  priced,
  state,
}: AuditSummary): Generator<string> {
  for (const { roundId, how, currency, wouldHaveStaked, wouldHavePaid } of priced.slice(
    0,
    MAX_LISTED,
  )) {
    const money = moneyIn(currency);
    yield `Priced  round ${roundId}, ${how}: by the chart it would have paid ${money(wouldHavePaid)} on ${money(wouldHaveStaked)}`;
  }
  if (priced.length > MAX_LISTED)
    yield `Priced  ${priced.length - MAX_LISTED} more, which --json lists`;
  yield `Reports ${reportsCheckedTo ? `held against the logs up to ${reportsCheckedTo}` : 'not checked'}`;
  yield `State   ${STATES[state]}`;
}
