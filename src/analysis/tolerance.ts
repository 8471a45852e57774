import { payoutOf } from '../engine/paytable';
import type { Rules } from '../engine/rules';
import { Z_999 } from './statistics';

/** Seats face one dealer. In bets squared: six-deck simulates at 0.46, and freer doubling at 0.5. */
const SEAT_COVARIANCE = 0.5;

/** Rounds of equal stakes after which their sum is near enough to normal, at odds up to 10:1. */
const MIN_ROUNDS = 500;

/** How far chance alone may move the total result of some rounds. */
export class Tolerance {
  private rounds = 0;
  private variance = 0;
  private cubedDeviations = 0;
  private readonly minRounds: number;

  constructor(
    rules: Rules,
    private readonly standardDeviation: number,
  ) {
    const topWin = Math.max(payoutOf(rules, 'blackjack', 1), payoutOf(rules, 'spade_blackjack', 1));
    this.minRounds = MIN_ROUNDS * Math.max(1, (topWin - 1) / 10) ** 2;
  }

  /** The first bets of one round's seats. */
  add(bets: readonly number[]): void {
    const total = bets.reduce((sum, bet) => sum + bet, 0);
    const squares = bets.reduce((sum, bet) => sum + bet * bet, 0);
    const variance =
      this.standardDeviation ** 2 * squares + SEAT_COVARIANCE * (total * total - squares);
    this.rounds += 1;
    this.variance += variance;
    this.cubedDeviations += variance ** 1.5;
  }

  /** In money, to either side, 99.9% of the time. */
  get margin(): number {
    return Z_999 * Math.sqrt(this.variance);
  }

  /** How many rounds like these give a verdict. A few large bets among many small ones count as few rounds, by Lyapunov's ratio. */
  get roundsNeeded(): number {
    const worth = Math.round(this.variance ** 3 / this.cubedDeviations ** 2) || 1;
    return Math.ceil((this.minRounds * Math.max(1, this.rounds)) / worth);
  }

  get hasEnoughRounds(): boolean {
    return this.rounds >= this.roundsNeeded;
  }
}
