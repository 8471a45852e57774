import { type Exact, type ExactAsText, parseSums, Refusal } from '../infra/common';
import { type Reader, sql } from '../infra/db';
import { endedRounds, type Filter, isListed } from './round-search.repository';
import { PLAYERS } from './round-sql';
import type { HistoryTotals, Totals } from './round.dto';

/** The `Totals` of the players `own`, as JSON, which holds any sum. `checkTotals` refuses one that is not exact. */
export const TOTALS = sql`json_build_object(
  'rounds', count(*), 'staked', coalesce(sum((own ->> 4)::bigint), 0), 'paid', coalesce(sum((own ->> 5)::bigint), 0))`;

export function checkTotals({ staked, paid }: Totals, remedy: string): void {
  if ([staked, paid].every(Number.isSafeInteger)) return;
  throw new Refusal('invalid_request', `The totals are out of range: ${remedy}.`);
}

/** Whether the player ended more rounds than this in the filter's period and at its table. */
export async function hasMoreRoundsThan(
  from: Reader,
  operatorId: string,
  filter: Filter,
  count: number,
): Promise<boolean> {
  const more = await from.rows(sql`
    SELECT FROM wallets w, LATERAL (SELECT FROM player_rounds mine WHERE ${isListed(operatorId, filter, filter.tableId)} OFFSET 0) listed
    WHERE w.operator_id = ${operatorId} AND w.player_id = ${filter.playerId} OFFSET ${count} LIMIT 1`);
  return more.length > 0;
}

/** One player's, by currency. */
export async function sumPlayerTotals(
  from: Reader,
  operatorId: string,
  filter: Filter,
): Promise<Exact<HistoryTotals>[]> {
  const rows = await from.rows(sql<ExactAsText<HistoryTotals>>`
    SELECT currency, (totals ->> 'rounds') AS rounds, (totals ->> 'staked') AS staked, (totals ->> 'paid') AS paid FROM (
      SELECT currency, ${TOTALS} AS totals FROM ${endedRounds(operatorId, { ...filter, status: 'settled' })} r, ${PLAYERS} own
      WHERE own ->> 0 = ${filter.playerId} GROUP BY currency) summed
    ORDER BY currency`);
  return rows.map((row) => parseSums<HistoryTotals>(row, ['rounds', 'staked', 'paid']));
}
