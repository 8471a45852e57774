import { Injectable } from '@nestjs/common';
import { Refusal } from '../../infra/common';
import { Database, MAINTENANCE } from '../../infra/db';
import { byHost, ChangesService, hostChange } from '../../operators';
import { findOpenInstances, SeedsService, VoidsService } from '../../rounds';
import { StuckCallsService } from '../../wallet';

export interface Recovered {
  operatorId: string;
  seedsReplaced: number;
  roundsVoided: number;
  walletCallsHeld: number;
  /** Rounds that are still open, and why. */
  failures: { roundId: string; cause: string }[];
}

/** A restored backup holds seeds that may since have been shown, and debts that may since have been paid. */
@Injectable()
export class RecoveryService {
  constructor(
    private readonly database: Database,
    private readonly seeds: SeedsService,
    private readonly voids: VoidsService,
    private readonly calls: StuckCallsService,
    private readonly changes: ChangesService,
  ) {}

  /** If this is interrupted, it is safe to run again. */
  async recover(operatorId: string, reason: string): Promise<Recovered> {
    const author = byHost(operatorId);
    const seedsReplaced = await this.database.transaction(MAINTENANCE, (tx) =>
      this.seeds.replaceAll(tx, operatorId),
    );
    const open = await findOpenInstances(this.database, operatorId);
    let roundsVoided = 0;
    const failures: Recovered['failures'] = [];
    for (const instance of open) {
      const { roundId } = instance;
      try {
        await this.voids.voidAt(instance, { ...author, roundId, reason, holdsCredits: true });
        roundsVoided += 1;
      } catch (error) {
        // A command that was already under way may settle a round first.
        if (error instanceof Refusal && error.code === 'round_over') continue;
        failures.push({ roundId, cause: (error as Error).message });
      }
    }

    return this.database.transaction(MAINTENANCE, async (tx) => {
      const walletCallsHeld = await this.calls.holdAll(tx, operatorId);
      const after = { seedsReplaced, roundsVoided, walletCallsHeld };
      const change = hostChange(operatorId, { action: 'recovered', reason, after });
      await this.changes.record(tx, ...change);
      return { operatorId, ...after, failures };
    });
  }
}
