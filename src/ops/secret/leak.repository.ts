import { KEY_REPLACED, type Retirement } from '../../evidence';
import { sql } from '../../infra/db';

/** The outsiders who must be told of a leak. */
export interface LeakRecipients {
  walletUrls: string[];
  witnesses: number;
}

export const recipientsOf = (operatorId: string) => sql<LeakRecipients>`
  SELECT to_json(ARRAY(SELECT url FROM operator_wallets WHERE operator_id = ${operatorId} ORDER BY id)) AS wallet_urls,
         (SELECT count(*) FROM witnesses WHERE operator_id = ${operatorId}) AS witnesses`;

/** The change that brought this key in. */
export const retirementBy = (operatorId: string, verifierKey: string) =>
  sql<{ retirement: Retirement }>`
    SELECT after AS retirement FROM changes
    WHERE operator_id = ${operatorId} AND action = ${KEY_REPLACED} AND after ->> 'verifierKey' = ${verifierKey}`;

export const dropCosignatures = (operatorId: string) =>
  sql`UPDATE cosignatures SET line = NULL WHERE operator_id = ${operatorId}`;

/** A rollup that has raised the alarm stays, because no report reads its sums. */
export const DELETE_ROLLUPS = sql`DELETE FROM stretches WHERE finding IS DISTINCT FROM 'sums_unlike_rows'`;
