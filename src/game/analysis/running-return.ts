import type { WagerTotals } from '../engine';
import { percentOf, Z_999 } from './statistics';

/** The status is the first of these that applies. */
export const RETURN_STATUSES = [
  'too_few_rounds',
  'above_tolerance',
  'below_tolerance',
  'ok',
] as const;

/** A percentage is null while there is nothing to divide by. */
export interface ReturnVerdict {
  status: (typeof RETURN_STATUSES)[number];
  actualRtpPercent: number | null;
  /** Chance stays this close to the theoretical return 99.9% of the time. */
  tolerancePercent: number | null;
  /** How many rounds a verdict needs, at the present mix of stakes. */
  roundsNeeded: number;
}

/** What is known of a wager beforehand. */
export interface Theory {
  rtpPercent: number;
  standardDeviation: number;
  /** The covariance of two seats' results in one round, in bets squared. */
  seatCovariance: number;
  /** The highest odds that the wager pays, to one. */
  topOdds: number;
}

/** After this many rounds of equal stakes, their sum is close enough to normal. That holds for odds up to 10:1. */
const MIN_ROUNDS = 500;

/** Compares a wager's return so far with the range that chance alone allows. */
export class RunningReturn {
  private rounds = 0;
  private bets = 0;
  private net = 0;
  private variance = 0;
  private cubedDeviations = 0;

  constructor(private readonly theory: Theory) {}

  /** One round: the first bets of its seats, and all that those seats staked and were paid. */
  add(bets: readonly number[], { staked, paid }: WagerTotals): void {
    const { standardDeviation, seatCovariance } = this.theory;
    const total = bets.reduce((sum, bet) => sum + bet, 0);
    const squares = bets.reduce((sum, bet) => sum + bet * bet, 0);
    const variance = standardDeviation ** 2 * squares + seatCovariance * (total * total - squares);
    this.rounds += 1;
    this.bets += total;
    this.net += paid - staked;
    this.variance += variance;
    this.cubedDeviations += variance ** 1.5;
  }

  verdict(): ReturnVerdict {
    const { rounds, bets, net, roundsNeeded } = this;
    const margin = Z_999 * Math.sqrt(this.variance);
    const excess = net - bets * (this.theory.rtpPercent / 100 - 1);
    const side = excess > 0 ? 'above_tolerance' : 'below_tolerance';
    return {
      status: rounds < roundsNeeded ? 'too_few_rounds' : Math.abs(excess) <= margin ? 'ok' : side,
      actualRtpPercent: percentOf(bets + net, bets),
      tolerancePercent: percentOf(margin, bets),
      roundsNeeded,
    };
  }

  /** A few large bets among many small ones count as few rounds, by Lyapunov's ratio. */
  private get roundsNeeded(): number {
    const least = MIN_ROUNDS * Math.max(1, this.theory.topOdds / 10) ** 2;
    const worth = Math.round(this.variance ** 3 / this.cubedDeviations ** 2) || 1;
    return Math.ceil((least * Math.max(1, this.rounds)) / worth);
  }
}
