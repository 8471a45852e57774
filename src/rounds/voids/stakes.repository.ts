import type { Time } from '../../infra/common';
import { type Database, type Reader, sql, verbatim } from '../../infra/db';
import { type DebitCall, entriesOf, IS_CLOSING, type WalletKey } from '../../wallet';
import type { InstanceKey } from '../stored/table-instance.entity';

/** What the ledger took from one player, and has not given back. */
export interface Taken extends WalletKey {
  staked: number;
  lastAt: Time;
  external: boolean;
  walletId: string | null;
  /** Its first debit, if it came from an operator's wallet. */
  bet: DebitCall | null;
  entryIds: string[];
}

/** A round that the database's owner wound back whole has a good MAC, and only the ledger shows it. A free chip stakes 0, so the bets are counted too. */
export async function agreesWithLedger(
  database: Database,
  { operatorId, playerId, tableId }: InstanceKey,
  roundId: string,
): Promise<boolean> {
  const unlike = await database.rows(sql`
    SELECT FROM places p WHERE operator_id = ${operatorId} AND (player_id, table_id, round_id) = (${playerId}, ${tableId}, ${roundId})
      AND (SELECT (sum(in_play), count(*) FILTER (WHERE kind = 'bet'))
                  IS DISTINCT FROM (p.staked, CASE WHEN json_typeof(p.players) = 'array' THEN json_array_length(p.players) END)
           FROM ledger WHERE operator_id = ${operatorId} AND round_id = ${roundId})`);
  return unlike.length === 0;
}

export function findStakes(tx: Reader, operatorId: string, roundId: string): Promise<Taken[]> {
  return tx.rows(sql<Taken>`
    SELECT e.operator_id, e.player_id, e.currency, e.external, sum(e.in_play)::bigint AS staked,
           max(e.at) AS last_at, min(debit.wallet_id::text) AS wallet_id,
           (array_agg(debit.call ORDER BY e.number))[1] AS bet, json_agg(e.id ORDER BY e.number) AS entry_ids
    FROM ${entriesOf(operatorId)} e LEFT JOIN wallet_calls debit ON debit.operator_id = ${operatorId} AND debit.id = e.id
    WHERE e.round_id = ${roundId} GROUP BY 1, 2, 3, 4 HAVING NOT bool_or(${verbatim(IS_CLOSING)})`);
}
