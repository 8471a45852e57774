import { Injectable } from '@nestjs/common';
import { ChangesService } from '../access/changes.service';
import { OperatorsRepository } from '../access/operators.repository';
import { KEY_REPLACED, type Retirement } from '../evidence/retirement';
import { Database, only, type Reader } from '../platform/database/database';
import { sql } from '../platform/database/sql';
import type { Secret } from '../platform/secret';
import { SeedsService } from '../rounds/seeds.service';
import type { PlaceKey } from '../rounds/stored/place.entity';
import { booksOf, roundLogOf } from '../sealing/logs';
import { NotaryService } from '../sealing/notary.service';
import { SealedLogService } from '../sealing/sealed-log.service';

export interface Aftermath {
  operatorId: string;
  retirement: Retirement;
  /** Absent when an earlier run did the work. */
  seeds?: number;
  openRounds?: number;
  walletUrls: string[];
  witnesses: number;
}

/** What a leak takes beyond a rotation: new seeds, and a new signing key. */
@Injectable()
export class LeakService {
  constructor(
    private readonly database: Database,
    private readonly operators: OperatorsRepository,
    private readonly seeds: SeedsService,
    private readonly log: SealedLogService,
    private readonly notary: NotaryService,
    private readonly changes: ChangesService,
  ) {}

  async replaceSeeds(operatorId: string): Promise<{ seeds: number; openRounds: number }> {
    const counts = { seeds: 0, openRounds: 0 };
    for (let after: PlaceKey | undefined = { operatorId, playerId: '', tableId: '' }; after;) {
      const from: PlaceKey = after;
      const done = await this.database.maintenance((tx) => this.seeds.giveUpAfter(tx, from));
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
    return this.database.maintenance(async (tx) => {
      await this.operators.lock(tx, operatorId);
      if (await this.retirementOf(tx, operatorId)) return true;
      const rounds = await this.log.signAgain(tx, roundLogOf(operatorId));
      const books = await this.log.signAgain(tx, booksOf(operatorId));
      if (rounds === null || books === null) return false;
      const after: Retirement = {
        retiredKey: this.notary.verifierKey(operatorId, leaked),
        verifierKey: this.notary.verifierKey(operatorId),
        rounds,
        books,
      };
      // They are on notes by the old key.
      await tx.rows(sql`UPDATE cosignatures SET line = NULL WHERE operator_id = ${operatorId}`);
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
  async aftermathOf(operatorId: string): Promise<Aftermath | null> {
    const retirement = await this.database.maintenance((tx) => this.retirementOf(tx, operatorId));
    const others = await this.database.rows(sql<Pick<Aftermath, 'walletUrls' | 'witnesses'>>`
      SELECT to_json(ARRAY(SELECT url FROM operator_wallets WHERE operator_id = ${operatorId} ORDER BY id)) AS wallet_urls,
             (SELECT count(*) FROM witnesses WHERE operator_id = ${operatorId}) AS witnesses`);
    return retirement ? { operatorId, retirement, ...only(others) } : null;
  }

  private async retirementOf(tx: Reader, operatorId: string): Promise<Retirement | undefined> {
    const [change] = await tx.rows(sql<{ after: Retirement }>`
        SELECT after FROM changes WHERE operator_id = ${operatorId} AND action = ${KEY_REPLACED}
        AND after ->> 'verifierKey' = ${this.notary.verifierKey(operatorId)}`);
    return change?.after;
  }
}
