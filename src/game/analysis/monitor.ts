import {
  type GameEvent,
  isMainGame,
  payoutOf,
  type Rules,
  type SideBetKind,
  sumWagers,
  wagerLinesOf,
} from '../engine';
import type { Analysis } from './analyze';
import { CardCounts } from './card-counts';
import { reviewOf } from './round-review';
import { RETURN_STATUSES } from './running-return';
import { analyzeSideBets } from './side-bet-returns';
import { percentOf, type TestResult } from './statistics';
import { type Chart, chartOf } from './strategy';
import { WagerMonitor, type WagerReport } from './wager-monitor';

/** The status is the first of these that applies. */
export const MONITOR_STATUSES = [
  'impossible_rounds',
  'wrong_payouts',
  'unlikely_cards',
  'side_bet_outside_tolerance',
  ...RETURN_STATUSES,
] as const;

type MonitorStatus = (typeof MONITOR_STATUSES)[number];

/** Seats face the same dealer, so their results are correlated. In bets squared, simulation gives 0.46 for six-deck and 0.5 with freer doubling. */
const SEAT_COVARIANCE = 0.5;

interface Counts {
  /** Timeouts included. */
  decisions: number;
  offStrategyDecisions: number;
  /** Wagers of any kind paid otherwise than their cards and the paytable say. */
  wrongPayouts: number;
  /** Rounds with a card, seat or action that the game cannot have. No other figure counts them. */
  impossibleRounds: number;
}

/** Its money and returns are the main game's, on the first bet. They and the decisions leave out each seat with a free chip. */
export interface MonitorReport extends Counts, Omit<WagerReport, 'status'> {
  status: MonitorStatus;
  sideBets: (Omit<WagerReport, 'firstBets'> & { kind: SideBetKind })[];
  offStrategyPercent: number | null;
  cardsDealt: number;
  /** Empty until there are enough cards. */
  cardChecks: TestResult[];
}

/** Compares the rounds of one game and currency with the game's analysis, in constant memory. */
export class Monitor {
  private readonly chart: Chart;
  private readonly mainGame: WagerMonitor;
  private readonly sideBets = new Map<SideBetKind, WagerMonitor>();
  private readonly cardCounts: CardCounts;
  private readonly counts: Counts = {
    decisions: 0,
    offStrategyDecisions: 0,
    wrongPayouts: 0,
    impossibleRounds: 0,
  };

  constructor(
    private readonly rules: Rules,
    analysis: Pick<Analysis, 'rtpPercent' | 'standardDeviation' | 'strategy'>,
  ) {
    this.chart = chartOf(rules, analysis.strategy);
    this.cardCounts = new CardCounts(rules.decks);
    const topWin = Math.max(payoutOf(rules, 'blackjack', 1), payoutOf(rules, 'spade_blackjack', 1));
    const theory = { ...analysis, seatCovariance: SEAT_COVARIANCE, topOdds: topWin - 1 };
    this.mainGame = new WagerMonitor(theory);
    for (const sideBet of analyzeSideBets(rules)) {
      const topOdds = Math.max(...sideBet.lines.map(({ pays }) => pays));
      // Seats share at most the up card, which hardly changes what a side bet is worth.
      this.sideBets.set(sideBet.kind, new WagerMonitor({ ...sideBet, seatCovariance: 0, topOdds }));
    }
  }

  /** Takes all events of a settled round, in order. Says what is wrong with it. */
  add(events: readonly GameEvent[]): 'impossible' | 'mispaid' | null {
    const { counts } = this;
    const review =
      events.some(({ type }) => type === 'round_settled') &&
      reviewOf(this.rules, this.chart, events);
    if (!review) {
      counts.impossibleRounds += 1;
      return 'impossible';
    }
    counts.decisions += review.decisions;
    counts.offStrategyDecisions += review.offStrategy;
    counts.wrongPayouts += review.mispaid;
    this.cardCounts.add(review.cards);
    const lines = wagerLinesOf(events);
    // A seat with a free chip is played and paid otherwise than the analysis assumes.
    const inCash = lines.filter(({ seat }) => !review.freeChipSeats.includes(seat));
    this.mainGame.add(review.bets, sumWagers(inCash.filter(isMainGame)));
    for (const [kind, monitor] of this.sideBets) {
      const own = lines.filter(({ wager }) => wager === kind);
      const bets = own.map(({ staked }) => staked);
      monitor.add(bets, sumWagers(own));
    }
    return review.mispaid > 0 ? 'mispaid' : null;
  }

  report(): MonitorReport {
    const { decisions, offStrategyDecisions } = this.counts;
    const [mainGame, cardChecks] = [this.mainGame.report(), this.cardCounts.tests()];
    const sideBets = [...this.sideBets].map(([kind, monitor]) => {
      const { firstBets: staked, ...report } = monitor.report();
      return { kind, ...report, staked };
    });
    return {
      ...mainGame,
      status: this.faultAmong(cardChecks, sideBets) ?? mainGame.status,
      ...this.counts,
      sideBets,
      offStrategyPercent: percentOf(offStrategyDecisions, decisions),
      cardsDealt: this.cardCounts.cards,
      cardChecks,
    };
  }

  private faultAmong(
    cardChecks: readonly TestResult[],
    sideBets: MonitorReport['sideBets'],
  ): MonitorStatus | null {
    if (this.counts.impossibleRounds > 0) return 'impossible_rounds';
    if (this.counts.wrongPayouts > 0) return 'wrong_payouts';
    if (cardChecks.some(({ ok }) => !ok)) return 'unlikely_cards';
    return sideBets.some(({ status }) => status.endsWith('tolerance'))
      ? 'side_bet_outside_tolerance'
      : null;
  }
}
