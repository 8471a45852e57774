import { Injectable } from '@nestjs/common';
import { KEY_REPLACED, type Retirement } from '../../evidence';
import { only, type Reader, sql } from '../../infra/db';

/** Those outside who must hear of a leak. */
export interface LeakRecipients {
  walletUrls: string[];
  witnesses: number;
}

@Injectable()
export class LeakRepository {
  async dropCosignatures(tx: Reader, operatorId: string): Promise<void> {
    await tx.rows(sql`UPDATE cosignatures SET line = NULL WHERE operator_id = ${operatorId}`);
  }

  async findRecipients(from: Reader, operatorId: string): Promise<LeakRecipients> {
    return only(
      await from.rows(sql<LeakRecipients>`
        SELECT to_json(ARRAY(SELECT url FROM operator_wallets WHERE operator_id = ${operatorId} ORDER BY id)) AS wallet_urls,
               (SELECT count(*) FROM witnesses WHERE operator_id = ${operatorId}) AS witnesses`),
    );
  }

  /** The one that brought this key in. */
  async findRetirement(
    tx: Reader,
    operatorId: string,
    verifierKey: string,
  ): Promise<Retirement | undefined> {
    const [change] = await tx.rows(sql<{ after: Retirement }>`
      SELECT after FROM changes WHERE operator_id = ${operatorId} AND action = ${KEY_REPLACED}
      AND after ->> 'verifierKey' = ${verifierKey}`);
    return change?.after;
  }
}
