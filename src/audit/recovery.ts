import { Injectable } from '@nestjs/common';
import { recordChange } from '../access/changes';
import { Database } from '../platform/database/database';
import { sql } from '../platform/database/sql';
import { Refusal } from '../platform/refusal';
import { Voiding } from '../rounds/play/voiding';
import { Seeds } from '../rounds/seeds';
import { StuckCalls } from '../wallet/external/stuck-calls';

export interface Recovered {
  seedsReplaced: number;
  roundsVoided: number;
  walletCallsHeld: number;
  /** Rounds that are still open, and why. */
  failures: { roundId: string; cause: string }[];
}

/** A restored backup holds seeds that may since have been shown, and debts that may since have been paid. */
@Injectable()
export class Recovery {
  constructor(
    private readonly database: Database,
    private readonly seeds: Seeds,
    private readonly voiding: Voiding,
    private readonly calls: StuckCalls,
  ) {}

  /** Safe to run again if it is interrupted. */
  async recover(operatorId: string, reason: string): Promise<Recovered> {
    const author = { operatorId, keyId: null };
    // First, so that no round can open on an old seed once the open ones have been listed.
    const seedsReplaced = await this.database.maintenance((tx) =>
      this.seeds.replaceAll(tx, operatorId),
    );
    const open = await this.database.rows(sql<{ id: string }>`
      SELECT id FROM rounds WHERE operator_id = ${operatorId} AND ended_at IS NULL`);
    let roundsVoided = 0;
    const failures: Recovered['failures'] = [];
    for (const { id: roundId } of open) {
      try {
        await this.voiding.void(author, roundId, reason, { holdsCredits: true });
        roundsVoided += 1;
      } catch (error) {
        // A server that was left running may settle a round first.
        if (error instanceof Refusal && error.code === 'round_over') continue;
        failures.push({ roundId, cause: (error as Error).message });
      }
    }

    return this.database.maintenance(async (tx) => {
      const after = {
        seedsReplaced,
        roundsVoided,
        walletCallsHeld: await this.calls.holdAll(tx, operatorId),
      };
      await recordChange(tx, author, {
        subject: 'operator',
        subjectId: operatorId,
        action: 'recovered',
        reason,
        after,
      });
      return { ...after, failures };
    });
  }
}
