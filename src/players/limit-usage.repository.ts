import {
  asTime,
  type Reader,
  RowSet,
  type Sql,
  sql,
  type Transaction,
  verbatim,
} from '../infra/db';
import { IS_STAKE, walletColumn } from '../wallet';
import type { UsageChange } from './limit-usage';
import { type LimitUsage, LimitUsageRow } from './limit-usage.entity';

const USAGES = new RowSet<Omit<LimitUsageRow, 'operatorId'>>({
  playerId: 'text',
  currency: 'text',
  period: 'text',
  startsAt: 'timestamptz',
  resetsAt: 'timestamptz',
  staked: 'bigint',
  paid: 'bigint',
});

const CHANGES = new RowSet<UsageChange>({
  playerId: 'text',
  currency: 'text',
  stakedAt: 'timestamptz',
  staked: 'bigint',
  paid: 'bigint',
});

const getUsages = (operatorId: string, playerId: Sql, currency: Sql): Sql => sql`(
  SELECT json_agg(json_build_object('currency', y.currency, 'period', period, 'startsAt', ${asTime('starts_at')},
                                    'resetsAt', ${asTime('resets_at')}, 'staked', y.staked, 'paid', y.paid))
  FROM limit_tallies y WHERE y.operator_id = ${operatorId} AND (y.player_id, y.currency) = (${playerId}, ${currency}))`;

/** A `PlayerLimits` in one currency, or null without limits, from a row of `players` and its wallet `w`. */
export const playerLimitsOf = (operatorId: string, playerId: Sql, currency: Sql): Sql => sql`
  CASE WHEN limits <> '[]' THEN json_build_object(
    'limits', limits, 'timeZone', time_zone, 'heldPeriods', held_periods, 'postedAt', ${asTime('w.posted_at')},
    'usages', ${getUsages(operatorId, playerId, currency)}) END`;

export const saveUsages = (
  operatorId: string,
  usages: Omit<LimitUsageRow, 'operatorId'>[],
): Sql => sql`
  ${USAGES.insertFor(operatorId, 'limit_tallies', usages)}
  ON CONFLICT (operator_id, player_id, currency, period) DO UPDATE
  SET (starts_at, resets_at, staked, paid) = (excluded.starts_at, excluded.resets_at, excluded.staked, excluded.paid)`;

/** This must run after the postings. They lock the wallet, so that no recount can run at the same time. */
export const changeUsages = (operatorId: string, changes: UsageChange[]): Sql => sql`
  UPDATE limit_tallies y SET staked = y.staked + d.staked, paid = y.paid + d.paid
  FROM (SELECT c.player_id, c.currency, t.period, sum(c.staked) AS staked, sum(c.paid) AS paid
        FROM ${CHANGES.select(changes)} c, LATERAL (
          SELECT period FROM limit_tallies WHERE operator_id = ${operatorId}
            AND (player_id, currency) = (c.player_id, c.currency) AND starts_at <= c.staked_at OFFSET 0) t
        GROUP BY 1, 2, 3) d
  WHERE y.operator_id = ${operatorId} AND y.player_id = ANY(${changes.map(({ playerId }) => playerId)})
    AND (y.player_id, y.currency, y.period) = (d.player_id, d.currency, d.period)`;

const exact = (sum: string) =>
  verbatim(`least(coalesce(${sum}, 0), ${Number.MAX_SAFE_INTEGER})::bigint`);

/** Fills in blank usages from the ledger, which has the entries of both kinds of wallet. Void rounds do not count. */
export function countUsages(
  from: Reader,
  operatorId: string,
  playerId: string,
  blanks: LimitUsage[],
) {
  return from.rows(sql<LimitUsage>`
    SELECT currency, period, starts_at, resets_at, sums.*
    FROM ${USAGES.select(blanks.map((blank) => ({ playerId, ...blank })))} blank, LATERAL (
      SELECT ${exact('sum(staked)')} AS staked, ${exact('sum(coalesce(div(paid * staked, all_staked), paid + staked))')} AS paid
      FROM (SELECT -sum(amount) FILTER (WHERE ${verbatim(IS_STAKE)}) AS staked,
                   sum(amount) FILTER (WHERE kind = 'payout') AS paid,
                   nullif(-sum(in_play) FILTER (WHERE kind = 'payout'), 0) AS all_staked
            FROM ledger WHERE operator_id = ${operatorId} AND at >= blank.starts_at
              AND wallet_key = ${walletColumn(sql`key`, operatorId, playerId, sql`blank.currency`)}
            GROUP BY round_id HAVING NOT bool_or(kind = 'refund')) round) sums`);
}

export async function replaceUsages(
  tx: Transaction,
  operatorId: string,
  playerId: string,
  usages: LimitUsage[],
) {
  await tx.repository(LimitUsageRow).delete({ operatorId, playerId });
  const rows = usages.map((usage) => ({ playerId, ...usage }));
  if (rows.length > 0) await tx.rows(saveUsages(operatorId, rows));
}
