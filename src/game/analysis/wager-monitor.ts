import type { WagerTotals } from '../engine';
import { type ReturnVerdict, RunningReturn, type Theory } from './running-return';

export interface WagerReport extends ReturnVerdict, WagerTotals {
  rounds: number;
  firstBets: number;
  theoreticalRtpPercent: number;
  /** These two give every round the same weight, whatever was bet on it. */
  perRoundRtpPercent: number | null;
  perRoundTolerancePercent: number | null;
}

/** The return of the main game, or of one side bet. */
export class WagerMonitor {
  private readonly sums = { rounds: 0, firstBets: 0, staked: 0, paid: 0 };
  private readonly byMoney: RunningReturn;
  private readonly perRound: RunningReturn;

  constructor(private readonly theory: Theory) {
    this.byMoney = new RunningReturn(theory);
    this.perRound = new RunningReturn(theory);
  }

  /** A round without this wager is not counted. */
  add(bets: readonly number[], { staked, paid }: WagerTotals): void {
    const total = bets.reduce((sum, bet) => sum + bet, 0);
    if (total === 0) return;
    this.sums.rounds += 1;
    this.sums.firstBets += total;
    this.sums.staked += staked;
    this.sums.paid += paid;
    this.byMoney.add(bets, { staked, paid });
    this.perRound.add(
      bets.map((bet) => bet / total),
      { staked: staked / total, paid: paid / total },
    );
  }

  /**
   * Mixed stakes can be judged by money only after very many rounds, and equal weights cannot show a bias
   * that only large bets meet. So a return is outside its band if either measure is.
   */
  report(): WagerReport {
    const [byMoney, perRound] = [this.byMoney.verdict(), this.perRound.verdict()];
    const outside = [byMoney, perRound].find(({ status }) => status.endsWith('tolerance'));
    const first = byMoney.roundsNeeded < perRound.roundsNeeded ? byMoney : perRound;
    return {
      ...byMoney,
      ...this.sums,
      status: (outside ?? first).status,
      roundsNeeded: first.roundsNeeded,
      theoreticalRtpPercent: this.theory.rtpPercent,
      perRoundRtpPercent: perRound.actualRtpPercent,
      perRoundTolerancePercent: perRound.tolerancePercent,
    };
  }
}
