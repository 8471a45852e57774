import { Injectable } from '@nestjs/common';
import type { Author } from '../access/caller';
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
    const seedsReplaced = await this.database.transaction((tx) =>
      this.seeds.replaceAll(tx, operatorId),
    );
    const open = await this.database.rows(sql<{ id: string }>`
      SELECT id FROM rounds WHERE operator_id = ${operatorId} AND ended_at IS NULL`);
    let roundsVoided = 0;
    for (const { id } of open) if (await this.void(author, id, reason)) roundsVoided += 1;

    return this.database.transaction(async (tx) => {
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
      return after;
    });
  }

  /** A server that was left running may settle a round first, which must not spare the others. */
  private async void(author: Author, roundId: string, reason: string): Promise<boolean> {
    try {
      await this.voiding.void(author, roundId, reason, { holdsCredits: true });
      return true;
    } catch (error) {
      if (error instanceof Refusal && error.code === 'round_over') return false;
      throw error;
    }
  }
}
