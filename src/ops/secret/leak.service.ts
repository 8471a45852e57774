import { Injectable } from '@nestjs/common';
import { KEY_REPLACED, type Retirement } from '../../evidence';
import type { Secret } from '../../infra/crypto';
import { Database, MAINTENANCE, type Reader } from '../../infra/db';
import { booksOf, roundLogOf, SealedLogService, SignerService } from '../../log';
import { ChangesService, OperatorsService } from '../../operators';
import { type InstanceKey, SeedsService } from '../../rounds';
import { type LeakRecipients, LeakRepository } from './leak.repository';

export interface LeakReport extends LeakRecipients {
  operatorId: string;
  retirement: Retirement;
  /** Absent when an earlier run did the work. */
  seeds?: number;
  openRounds?: number;
}

/** What a leak takes beyond a rotation: new seeds, and a new signing key. */
@Injectable()
export class LeakService {
  constructor(
    private readonly database: Database,
    private readonly operators: OperatorsService,
    private readonly leaks: LeakRepository,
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
   * Once every server signs with the new key, so that no note by the old one is past the sizes that this records.
   * False if a log's last checkpoint has been edited.
   */
  retireKey(operatorId: string, leaked: Secret, reason?: string): Promise<boolean> {
    return this.database.transaction(MAINTENANCE, async (tx) => {
      await this.operators.lock(tx, operatorId);
      if (await this.findRetirement(tx, operatorId)) return true;
      const rounds = await this.log.signAgain(tx, roundLogOf(operatorId));
      const books = await this.log.signAgain(tx, booksOf(operatorId));
      if (rounds === null || books === null) return false;
      const after: Retirement = {
        retiredKey: this.signer.verifierKey(operatorId, leaked),
        verifierKey: this.signer.verifierKey(operatorId),
        rounds,
        books,
      };
      // They are on notes by the old key.
      await this.leaks.dropCosignatures(tx, operatorId);
      const change = {
        subject: 'operator',
        subjectId: operatorId,
        action: KEY_REPLACED,
        reason,
        after,
      } as const;
      await this.changes.record(tx, { operatorId, keyId: null }, change);
      return true;
    });
  }

  /** Null for an operator that is younger than the leak. */
  async buildReport(operatorId: string): Promise<LeakReport | null> {
    const retirement = await this.database.transaction(MAINTENANCE, (tx) =>
      this.findRetirement(tx, operatorId),
    );
    const outsiders = await this.leaks.findRecipients(this.database, operatorId);
    return retirement ? { operatorId, retirement, ...outsiders } : null;
  }

  private findRetirement(tx: Reader, operatorId: string): Promise<Retirement | undefined> {
    return this.leaks.findRetirement(tx, operatorId, this.signer.verifierKey(operatorId));
  }
}
