import { MONITOR_STATUSES, RETURN_STATUSES } from '../game/analysis';
import { In, optional, orNull, Out, PeriodQuery } from '../infra/http';
import {
  currency,
  flag,
  gameId,
  large,
  list,
  money,
  object,
  oneOfGrowing,
  real,
  text,
  time,
  uuid,
} from '../infra/validation';
import { sideBetKind } from '../tables';
import { MAX_NAMED } from './reconciliation.dto';
import { MoneyReport } from './report.dto';

export class ReturnsQuery extends PeriodQuery {
  @In(gameId, 'Only this game.', optional) gameId?: string;
  @In(currency, 'Only this currency.', optional) currency?: string;
}

class ReturnSoFar {
  @Out(large(20_000), 'Settled rounds that had a first bet in cash.') rounds!: number;
  @Out(real(99.1), 'The return on the first bets.', orNull) actualRtpPercent!: number | null;

  @Out(
    real(2.6),
    'Perfect play stays this close to the theoretical return in 99.9% of cases.',
    orNull,
  )
  tolerancePercent!: number | null;
}

export class ReturnPoint extends ReturnSoFar {
  @Out(time, 'The end of the last round counted.') at!: string;
}

class CardCheck {
  @Out(text('cards'), 'What was tested.') name!: string;
  @Out(real(48.2), 'The test’s statistic.') statistic!: number;
  @Out(real(0.58), 'The chance that a fair shuffle deviates at least this much.') pValue!: number;
  @Out(flag, 'Whether the test passed.') ok!: boolean;
}

const RoundsNeeded = () => Out(large(500), 'How many rounds are needed for a verdict.');
const PerRoundReturn = () =>
  Out(real(99.1), 'The return if all rounds weigh the same. `status` judges this too.', orNull);
const PerRoundTolerance = () => Out(real(2.6), 'The tolerance of that return, at 99.9%.', orNull);

class SideBetReturn {
  @Out(sideBetKind, 'The side bet.') kind!: string;
  @Out(oneOfGrowing(RETURN_STATUSES), 'The verdict on its return.') status!: string;
  @Out(large(8000), 'Settled rounds that had this side bet.') rounds!: number;
  @Out(money, 'All that was staked on the side bet.') staked!: number;
  @Out(money, 'All that the side bet paid.') paid!: number;
  @Out(real(92.4), '`paid` as a percentage of `staked`.', orNull) actualRtpPercent!: number | null;
  @Out(real(93.8907), 'The side bet’s exact return.') theoreticalRtpPercent!: number;
  @Out(real(14.3), 'The tolerance of its return, at 99.9%.', orNull) tolerancePercent!:
    number | null;
  @RoundsNeeded() roundsNeeded!: number;
  @PerRoundReturn() perRoundRtpPercent!: number | null;
  @PerRoundTolerance() perRoundTolerancePercent!: number | null;
}

export class GameReturn extends ReturnSoFar {
  @Out(gameId, 'The game.') gameId!: string;
  @Out(currency, 'The currency.') currency!: string;
  @Out(
    oneOfGrowing(MONITOR_STATUSES),
    'The verdict. It is the first value in this list that applies.',
  )
  status!: string;
  @Out(real(99.5327), 'The exact return with the best play.') theoreticalRtpPercent!: number;
  @Out(
    money,
    'The sum of first bets. A seat with a free chip is left out here, and in the main game’s other amounts and returns.',
  )
  firstBets!: number;
  @Out(money, 'All stakes of the main game.') staked!: number;
  @Out(money, 'All that the main game paid.') paid!: number;
  @Out(
    list(object(SideBetReturn)),
    'The game’s side bets. No other amount or return includes them.',
  )
  sideBets!: SideBetReturn[];
  @Out(large(26_000), 'Decisions, timeouts included. A seat with a free chip is left out.')
  decisions!: number;
  @Out(large(900), 'Decisions that differ from the strategy chart.') offStrategyDecisions!: number;
  @Out(
    real(3.5),
    'The share of decisions that differ from the chart. Poor play lowers the return.',
    orNull,
  )
  offStrategyPercent!: number | null;
  @Out(large(0), 'Wagers whose payout does not match their cards and the paytable.')
  wrongPayouts!: number;
  @Out(large(0), 'Rounds that the game’s rules cannot produce. No other figure includes them.')
  impossibleRounds!: number;
  @Out(list(uuid), `The first ${MAX_NAMED} rounds with a wrong payout.`)
  wrongPayoutRoundIds!: string[];
  @Out(list(uuid), `The first ${MAX_NAMED} impossible rounds.`) impossibleRoundIds!: string[];
  @RoundsNeeded() roundsNeeded!: number;
  @PerRoundReturn() perRoundRtpPercent!: number | null;
  @PerRoundTolerance() perRoundTolerancePercent!: number | null;
  @Out(large(110_000), 'Cards counted.') cardsDealt!: number;
  @Out(list(object(CardCheck)), 'Empty until there are enough cards.') cardChecks!: CardCheck[];
  @Out(list(object(ReturnPoint)), 'The return so far at several moments, for a plot.')
  points!: ReturnPoint[];
}

export class ReturnsReport extends MoneyReport {
  @Out(flag, 'The period had too many rounds, so `from` was moved to keep only the latest rounds.')
  shortened!: boolean;

  @Out(list(object(GameReturn)), 'Real money, by game and currency.') real!: GameReturn[];
  @Out(list(object(GameReturn)), 'Play money, by game.') play!: GameReturn[];
}
