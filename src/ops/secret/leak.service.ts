import { Injectable } from '@nestjs/common';
import { KEY_REPLACED, type Retirement } from '../../evidence';
import type { Secret } from '../../infra/crypto';
import { Database, MAINTENANCE, only, type Reader, sql } from '../../infra/db';
import { booksOf, roundLogOf, SealedLogService, SignerService } from '../../log';
import { ChangesService, hostChange, OperatorsService } from '../../operators';
import { type InstanceKey, SeedsService } from '../../rounds';

/** The outsiders who must be told of a leak. */
interface Recipients {
  walletUrls: string[];
  witnesses: number;
  webhooks: number;
}

export interface LeakReport extends Recipients {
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
      if (await this.findRetirement(tx, operatorId)) return true;
      const rounds = await this.log.signAgain(tx, roundLogOf(operatorId));
      const books = await this.log.signAgain(tx, booksOf(operatorId));
      if (rounds === null || books === null) return false;
      const retiredKey = this.signer.verifierKey(operatorId, leaked);
      const verifierKey = this.signer.verifierKey(operatorId);
      const after: Retirement = { retiredKey, verifierKey, rounds, books };
      // The cosignatures are on notes that the old key signed.
      await tx.rows(sql`UPDATE cosignatures SET line = NULL WHERE operator_id = ${operatorId}`);
      const change = hostChange(operatorId, { action: KEY_REPLACED, reason, after });
      await this.changes.record(tx, ...change);
      return true;
    });
  }

  /** Null for an operator that was created after the leak. */
  buildReport(operatorId: string): Promise<LeakReport | null> {
    return this.database.transaction(MAINTENANCE, async (tx) => {
      const retirement = await this.findRetirement(tx, operatorId);
      const recipients = await tx.rows(sql<Recipients>`
        SELECT to_json(ARRAY(SELECT url FROM operator_wallets WHERE operator_id = ${operatorId} ORDER BY id)) AS wallet_urls,
               (SELECT count(*) FROM witnesses WHERE operator_id = ${operatorId}) AS witnesses,
          (SELECT count(*) FROM webhooks WHERE operator_id = ${operatorId} AND status <> 'deleted') AS webhooks`);
      return retirement ? { operatorId, retirement, ...only(recipients) } : null;
    });
  }

  /** Finds the change that brought in the current signing key. */
  private async findRetirement(tx: Reader, operatorId: string): Promise<Retirement | undefined> {
    const [change] = await tx.rows(sql<{ after: Retirement }>`
      SELECT after FROM changes WHERE operator_id = ${operatorId} AND action = ${KEY_REPLACED}
      AND after ->> 'verifierKey' = ${this.signer.verifierKey(operatorId)}`);
    return change?.after;
  }
}
