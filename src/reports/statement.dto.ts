import { Out } from '../infra/http';
import {
  currency,
  large,
  list,
  money,
  object,
  playerId,
  tableId,
  text,
  time,
  uuid,
} from '../infra/validation';
import { MoneyReport, sumFieldsOf } from './report.dto';

/** A player's settled rounds, from the player's side. */
export class PlayerResult {
  @Out(currency, 'The currency of the amounts.') currency!: string;
  @Out(large(120), 'Rounds settled.') rounds!: number;
  @Out(money, 'All that the player staked in the settled rounds. A free chip counts as 0.')
  stakes!: number;
  @Out(money, 'All that the settled rounds paid. A win includes its stake.') payouts!: number;
  @Out(money, 'Payouts less stakes. This is negative if the player lost.') net!: number;
}

export class StatementTotal extends PlayerResult {
  @Out(money, 'The part of `payouts` that free chips won.') freeChipPayouts!: number;
  @Out(large(1), 'Rounds voided.') voids!: number;
  @Out(money, 'The stakes that void rounds gave back. They are in neither `stakes` nor `payouts`.')
  refunds!: number;
  @Out(money, 'Deposits to the built-in wallet.') deposits!: number;
  @Out(money, 'Withdrawals from the built-in wallet.') withdrawals!: number;
  @Out(money, 'The payouts and refunds that the operator’s own wallet has not confirmed yet.')
  owed!: number;
}

export const RESULT_SUMS = sumFieldsOf(PlayerResult);
export const STATEMENT_SUMS = sumFieldsOf(StatementTotal);

export class StatementDay extends StatementTotal {
  @Out(text('2027-01-15'), 'The day on which the rounds ended, or the money moved.') day!: string;
}

export class StatementSession extends PlayerResult {
  @Out(uuid, 'The session that placed the bets.') sessionId!: string;
  @Out(tableId, 'Its table.') tableId!: string;
  @Out(time, 'When its first round in the period ended.') firstRoundAt!: string;
  @Out(time, 'When its last round in the period ended.') lastRoundAt!: string;
}

export class Statement {
  @Out(list(object(StatementTotal)), 'The totals, by currency.') totals!: StatementTotal[];
  @Out(list(object(StatementDay)), 'By day and currency, oldest first.') days!: StatementDay[];
  @Out(
    list(object(StatementSession)),
    'By session, oldest first. Only the rounds of the period count.',
  )
  sessions!: StatementSession[];
}

export class StatementReport extends MoneyReport {
  @Out(playerId, 'The player.') playerId!: string;
  @Out(object(Statement), 'Real money.') real!: Statement;
  @Out(object(Statement), 'Play money.') play!: Statement;
}
