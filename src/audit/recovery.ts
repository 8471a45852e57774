import { Injectable } from '@nestjs/common';
import { recordChange } from '../access/changes';
import { Database } from '../platform/database/database';
import { sql } from '../platform/database/sql';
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
    const open = await this.database.rows(sql<{ id: string }>`
      SELECT id FROM rounds WHERE operator_id = ${operatorId} AND ended_at IS NULL`);
    for (const { id } of open) await this.voiding.void(author, id, reason, { holdsCredits: true });

    return this.database.transaction(async (tx) => {
      const after = {
        seedsReplaced: await this.seeds.replaceAll(tx, operatorId),
        roundsVoided: open.length,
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
}
