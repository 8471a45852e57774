import { Injectable } from '@nestjs/common';
import { KEY_REPLACED, type Retirement } from '../../evidence';
import type { Secret } from '../../infra/crypto';
import { Database, MAINTENANCE, only } from '../../infra/db';
import { booksOf, roundLogOf, SealedLogService, SignerService } from '../../log';
import { ChangesService, OperatorsService } from '../../operators';
import { type InstanceKey, SeedsService } from '../../rounds';
import { hostChange } from '../host-change';
import {
  dropCosignatures,
  type LeakRecipients,
  recipientsOf,
  retirementBy,
} from './leak.repository';

export interface LeakReport extends LeakRecipients {
  operatorId: string;
  retirement: Retirement;
  /** Absent when an earlier run did the work. */
  seeds?: number;
  openRounds?: number;
}

/** What a leak needs in addition to a rotation: new seeds, and a new signing key. */
@Injectable()
export class LeakService {
  constructor(
    private readonly database: Database,
    private readonly operators: OperatorsService,
    private readonly seeds: SeedsService,
    private readonly log: SealedLogService,
    private readonly signer: SignerService,
    private readonly changes: ChangesService,
  ) {}

  async replaceSeeds(operatorId: string): Promise<{ seeds: number; openRounds: number }> {
    const counts = { seeds: 0, openRounds: 0 };
    for (let after: InstanceKey | undefined = { operatorId, playerId: '', tableId: '' }; after;) {
      const from: InstanceKey = after;
      const done = await this.database.transaction(MAINTENANCE, (tx) =>
        this.seeds.discardAfter(tx, from),
      );
      counts.seeds += done.seeds;
      counts.openRounds += done.openRounds;
      after = done.last;
    }
    return counts;
  }

  /**
   * Call this only when every server signs with the new key, so that no note by the old key is past the recorded sizes.
   * Returns false if a log's last checkpoint has been edited.
   */
  retireKey(operatorId: string, leaked: Secret, reason?: string): Promise<boolean> {
    return this.database.transaction(MAINTENANCE, async (tx) => {
      await this.operators.lock(tx, operatorId);
      const verifierKey = this.signer.verifierKey(operatorId);
      const [earlier] = await tx.rows(retirementBy(operatorId, verifierKey));
      if (earlier) return true;
      const rounds = await this.log.signAgain(tx, roundLogOf(operatorId));
      const books = await this.log.signAgain(tx, booksOf(operatorId));
      if (rounds === null || books === null) return false;
      const retiredKey = this.signer.verifierKey(operatorId, leaked);
      const after: Retirement = { retiredKey, verifierKey, rounds, books };
      // The cosignatures are on notes that the old key signed.
      await tx.rows(dropCosignatures(operatorId));
      await this.changes.record(
        tx,
        ...hostChange(operatorId, { action: KEY_REPLACED, reason, after }),
      );
      return true;
    });
  }

  /** Null for an operator that was created after the leak. */
  async buildReport(operatorId: string): Promise<LeakReport | null> {
    const verifierKey = this.signer.verifierKey(operatorId);
    const [change] = await this.database.rows(retirementBy(operatorId, verifierKey), MAINTENANCE);
    const recipients = only(await this.database.rows(recipientsOf(operatorId)));
    return change ? { operatorId, ...change, ...recipients } : null;
  }
}
