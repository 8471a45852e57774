import type { WagerTotals } from '../engine';
import { type ReturnVerdict, RunningReturn, type Theory } from './running-return';

export interface WagerReport extends ReturnVerdict, WagerTotals {
  rounds: number;
  firstBets: number;
  theoreticalRtpPercent: number;
  /** With every round given the same weight, whatever was bet on it. */
  perUnit: ReturnVerdict;
}

/** The return of the main game, or of one side bet. */
export class WagerMonitor {
  private readonly sums = { rounds: 0, firstBets: 0, staked: 0, paid: 0 };
  private readonly byMoney: RunningReturn;
  private readonly perUnit: RunningReturn;

  constructor(private readonly theory: Theory) {
    this.byMoney = new RunningReturn(theory);
    this.perUnit = new RunningReturn(theory);
  }

  /** A round with no such bet is passed over. */
  add(bets: readonly number[], { staked, paid }: WagerTotals): void {
    const total = bets.reduce((sum, bet) => sum + bet, 0);
    if (total === 0) return;
    this.sums.rounds += 1;
    this.sums.firstBets += total;
    this.sums.staked += staked;
    this.sums.paid += paid;
    this.byMoney.add(bets, { staked, paid });
    this.perUnit.add(
      bets.map((bet) => bet / total),
      { staked: staked / total, paid: paid / total },
    );
  }

  report(): WagerReport {
    return {
      ...this.byMoney.verdict(),
      ...this.sums,
      theoreticalRtpPercent: this.theory.rtpPercent,
      perUnit: this.perUnit.verdict(),
    };
  }
}
