import type { GameEvent } from '../engine/events';
import type { Rules } from '../engine/rules';
import { takingsOf } from '../engine/takings';
import type { Analysis } from './analyze';
import { CardCounts } from './card-counts';
import { reviewOf } from './round-review';
import { rounded, type TestResult } from './statistics';
import { type Chart, chartOf } from './strategy';
import { Tolerance } from './tolerance';

/** The first that fits is the status. */
export const MONITOR_STATUSES = [
  'impossible_rounds',
  'wrong_payouts',
  'unlikely_cards',
  'too_few_rounds',
  'above_tolerance',
  'below_tolerance',
  'ok',
] as const;

export type MonitorStatus = (typeof MONITOR_STATUSES)[number];

export const RETURN_STATUSES = MONITOR_STATUSES.slice(MONITOR_STATUSES.indexOf('too_few_rounds'));

/** The return with every round given the same weight, whatever was bet on it. */
export interface UnitReturn {
  status: MonitorStatus;
  actualRtpPercent: number | null;
  tolerancePercent: number | null;
  roundsNeeded: number;
}

interface Counts {
  rounds: number;
  firstBets: number;
  staked: number;
  paid: number;
  /** Timeouts included. */
  decisions: number;
  offStrategyDecisions: number;
  /** Hands and insurance bets paid otherwise than their cards and the paytable say. */
  wrongPayouts: number;
  /** Rounds with a card, seat or action that the game cannot have. No other figure counts them. */
  impossibleRounds: number;
}

/** Returns are on the first bet. A percentage is null while there is nothing to divide by. */
export interface MonitorReport extends Counts {
  status: MonitorStatus;
  actualRtpPercent: number | null;
  theoreticalRtpPercent: number;
  /** Play by the chart stays this close to the theoretical return 99.9% of the time. */
  tolerancePercent: number | null;
  /** For a verdict, at the present mix of stakes. */
  roundsNeeded: number;
  perUnit: UnitReturn;
  offStrategyPercent: number | null;
  cardsDealt: number;
  /** Empty until there are enough cards. */
  cardChecks: TestResult[];
}

/** Sets the rounds of one game, in one currency, against its analysis, in constant memory. */
export class Monitor {
  private readonly chart: Chart;
  private readonly tolerance: Tolerance;
  private readonly unitTolerance: Tolerance;
  /** The sum of each round's result for each unit of its first bets. */
  private unitNet = 0;
  private readonly cardCounts: CardCounts;
  private readonly counts: Counts = {
    rounds: 0,
    firstBets: 0,
    staked: 0,
    paid: 0,
    decisions: 0,
    offStrategyDecisions: 0,
    wrongPayouts: 0,
    impossibleRounds: 0,
  };

  constructor(
    private readonly rules: Rules,
    private readonly analysis: Pick<Analysis, 'rtpPercent' | 'standardDeviation' | 'strategy'>,
  ) {
    this.chart = chartOf(rules, analysis.strategy);
    this.tolerance = new Tolerance(rules, analysis.standardDeviation);
    this.unitTolerance = new Tolerance(rules, analysis.standardDeviation);
    this.cardCounts = new CardCounts(rules.decks);
  }

  /** Takes all events of one round, in order. A void or open round is passed over. Says what is wrong with it. */
  add(events: readonly GameEvent[]): 'impossible' | 'mispaid' | null {
    if (!events.some(({ type }) => type === 'round_settled')) return null;
    const { counts } = this;
    const review = reviewOf(this.rules, this.chart, events);
    if (!review) {
      counts.impossibleRounds += 1;
      return 'impossible';
    }
    const { staked, paid } = takingsOf(events);
    counts.rounds += 1;
    const firstBets = review.bets.reduce((sum, bet) => sum + bet, 0);
    counts.firstBets += firstBets;
    counts.staked += staked;
    counts.paid += paid;
    counts.decisions += review.decisions;
    counts.offStrategyDecisions += review.offStrategy;
    counts.wrongPayouts += review.mispaid;
    this.tolerance.add(review.bets);
    this.cardCounts.add(review.cards);
    // Only an edit leaves a round with no bet.
    if (firstBets > 0) {
      this.unitTolerance.add(review.bets.map((bet) => bet / firstBets));
      this.unitNet += (paid - staked) / firstBets;
    }
    return review.mispaid > 0 ? 'mispaid' : null;
  }

  report(): MonitorReport {
    const { rounds, firstBets, staked, paid, decisions, offStrategyDecisions } = this.counts;
    const cardChecks = this.cardCounts.tests();
    return {
      status: this.status(cardChecks),
      ...this.counts,
      actualRtpPercent: percentOf(firstBets + paid - staked, firstBets),
      theoreticalRtpPercent: this.analysis.rtpPercent,
      tolerancePercent: percentOf(this.tolerance.margin, firstBets),
      roundsNeeded: this.tolerance.roundsNeeded,
      perUnit: {
        status: this.judge(this.unitTolerance, this.unitNet, rounds),
        actualRtpPercent: percentOf(rounds + this.unitNet, rounds),
        tolerancePercent: percentOf(this.unitTolerance.margin, rounds),
        roundsNeeded: this.unitTolerance.roundsNeeded,
      },
      offStrategyPercent: percentOf(offStrategyDecisions, decisions),
      cardsDealt: this.cardCounts.cards,
      cardChecks,
    };
  }

  private status(cardChecks: readonly TestResult[]): MonitorStatus {
    const { firstBets, staked, paid, wrongPayouts, impossibleRounds } = this.counts;
    if (impossibleRounds > 0) return 'impossible_rounds';
    if (wrongPayouts > 0) return 'wrong_payouts';
    if (cardChecks.some(({ ok }) => !ok)) return 'unlikely_cards';
    return this.judge(this.tolerance, paid - staked, firstBets);
  }

  private judge(tolerance: Tolerance, net: number, firstBets: number): MonitorStatus {
    if (!tolerance.hasEnoughRounds) return 'too_few_rounds';
    const excess = net - firstBets * (this.analysis.rtpPercent / 100 - 1);
    if (Math.abs(excess) <= tolerance.margin) return 'ok';
    return excess > 0 ? 'above_tolerance' : 'below_tolerance';
  }
}

const percentOf = (part: number, whole: number): number | null =>
  whole === 0 ? null : rounded((100 * part) / whole);
