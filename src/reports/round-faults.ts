import type { Time } from '../infra/common';
import { only, type Reader, type Sql, sql, verbatim } from '../infra/db';
import type { Period } from '../infra/http';
import { openInstances, WAGER_LINES } from '../rounds';
import { entriesOf, IS_CLOSING, IS_STAKE, MAX_LATE_SECONDS } from '../wallet';
import { MAX_NAMED, type Reconciliation } from './reconciliation.dto';
import { across } from './rollups/spans';

type RoundFaults = Pick<
  Reconciliation,
  'roundsMissingFromLog' | 'roundsUnlikeLedger' | 'roundsRemoved' | 'gapsInLog' | 'roundsAmiss'
>;

const [CLOSES, STAKES] = [verbatim(IS_CLOSING), verbatim(IS_STAKE)];

/** Whether the closing entry `e` has the time at which the round `r` ended, or the time of an earlier entry of its wallet. */
const isTimely = (operatorId: string) => sql`
  e.at >= r.ended_at AND (e.at < r.ended_at + ${MAX_LATE_SECONDS} * interval '1 second' OR (
    SELECT true FROM ledger WHERE operator_id = ${operatorId} AND (wallet_key, at) = (e.wallet_key, e.at)
      AND number < e.number AND round_id IS DISTINCT FROM e.round_id LIMIT 1) IS TRUE)`;

/** Whether the ended round `r` has the money, status and time of its ledger entries, and the game of its table. */
const isLikeLedger = (operatorId: string) => sql`(
  SELECT sum(e.in_play) FILTER (WHERE ${STAKES}) = r.staked AND sum(e.in_play) = 0
     AND sum(e.amount) FILTER (WHERE ${CLOSES}) = r.paid
     AND (SELECT (sum(w.staked), sum(w.paid)) = (r.staked, r.paid) FROM ${WAGER_LINES} w)
     AND r.game_id = (SELECT game_id FROM tables WHERE operator_id = ${operatorId} AND id = r.table_id)
     AND bool_and(e.currency IS NOT DISTINCT FROM r.currency
                  AND (${STAKES} OR ((e.kind = 'refund') = (r.status = 'void') AND ${isTimely(operatorId)})))
  FROM ${entriesOf(operatorId)} e WHERE e.round_id = r.id)`;

const isInLog = (operatorId: string) => sql`coalesce(
  (SELECT true FROM log_leaves WHERE operator_id = ${operatorId} AND round_id = r.id),
  (SELECT true FROM seal_queue WHERE operator_id = ${operatorId} AND round_id = r.id AND refusal IS NULL),
  false)`;

/**
 * The log's indexes that a period covers. Leaves have no time, so the range runs between the sealed rounds
 * just outside the period. Neighbouring periods therefore overlap a little, and no leaf is left out.
 */
async function indexesIn(tx: Reader, operatorId: string, period: Period) {
  const nearest = (side: Sql, order: string) => sql`(
    SELECT l.index FROM rounds r JOIN log_leaves l ON l.operator_id = ${operatorId} AND l.round_id = r.id
    WHERE r.operator_id = ${operatorId} AND ${side} ORDER BY r.ended_at ${verbatim(order)} LIMIT 1)`;
  const before = (time: Time) => nearest(sql`r.ended_at < ${time}`, 'DESC');
  const after = (time: Time) => nearest(sql`r.ended_at >= ${time}`, 'ASC');
  const [from, to] = [period.from ?? '-infinity', period.to ?? 'infinity'];
  return only(
    await tx.rows(sql<{ first: number; last: number }>`
      SELECT least(coalesce(${before(from)}, 0), ${after(from)}) AS first,
             greatest(coalesce(${after(to)}, size - 1), ${before(to)}) AS last
      FROM (SELECT coalesce(max(size), 0) AS size FROM checkpoints WHERE operator_id = ${operatorId}) signed`),
  );
}

/** Checks the rounds of some periods against the ledger and the log, and checks that no round is missing. */
export async function findRoundFaults(tx: Reader, operatorId: string, spans: Period[]) {
  const ranges: string[] = [];
  for (const span of spans) {
    const { first, last } = await indexesIn(tx, operatorId, span);
    if (first <= last) ranges.push(`[${first},${last}]`);
  }
  const indexes = sql`unnest(${`{${ranges.join()}}`}::int8multirange) indexes`;
  const leaves = sql`${indexes}, LATERAL (
    SELECT round_id FROM log_leaves WHERE operator_id = ${operatorId} AND index >= lower(indexes) AND index < upper(indexes) OFFSET 0) leaves`;
  // With NOT EXISTS, Postgres would read all rounds, however short the period is.
  const isGone = sql`(SELECT true FROM rounds WHERE id = round_id AND operator_id = ${operatorId}) IS NULL`;
  const countOf = (cause: string) => sql`(SELECT count(*) FROM amiss WHERE cause = ${cause})`;
  const ended = across(
    spans,
    (isIn) => sql`
    SELECT id, ${isLikeLedger(operatorId)} AS is_like_ledger, ${isInLog(operatorId)} AS is_in_log
    FROM rounds r WHERE operator_id = ${operatorId} AND ${isIn('ended_at')}`,
  );
  const entries = across(
    spans,
    (isIn) => sql`
    SELECT e.round_id, ${CLOSES} AND (${isTimely(operatorId)}) IS NOT TRUE AS is_misplaced,
           r.id IS NULL AND e.round_id NOT IN (SELECT round_id FROM ${openInstances(operatorId)}) AS is_gone
    FROM ledger e LEFT JOIN rounds r ON r.operator_id = ${operatorId} AND r.id = e.round_id
    WHERE e.operator_id = ${operatorId} AND ${isIn('e.at')} AND e.round_id IS NOT NULL`,
  );
  const queued = across(
    spans,
    (isIn) => sql`
    SELECT round_id FROM seal_queue WHERE operator_id = ${operatorId} AND ${isIn('ended_at')}`,
  );
  return only(
    await tx.rows(sql<RoundFaults>`
      WITH ended AS MATERIALIZED ${ended},
      strays AS MATERIALIZED (SELECT * FROM ${entries} entries WHERE is_gone OR is_misplaced),
      amiss (round_id, cause) AS (
        SELECT id, 'unlike_ledger' FROM ended WHERE is_like_ledger IS NOT TRUE
        UNION SELECT id, 'missing_from_log' FROM ended WHERE NOT is_in_log
        UNION SELECT round_id, 'unlike_ledger' FROM strays
        UNION SELECT round_id, 'removed' FROM strays WHERE is_gone
        UNION SELECT round_id, 'removed' FROM ${leaves} WHERE ${isGone}
        UNION SELECT round_id, 'removed' FROM ${queued} queued WHERE ${isGone}
      )
      SELECT ${countOf('missing_from_log')} AS rounds_missing_from_log,
             ${countOf('unlike_ledger')} AS rounds_unlike_ledger, ${countOf('removed')} AS rounds_removed,
             (SELECT coalesce(sum(upper(indexes) - lower(indexes)), 0)::bigint FROM ${indexes}) - (SELECT count(*) FROM ${leaves}) AS gaps_in_log,
             array_to_json(ARRAY(
               SELECT json_build_object('roundId', round_id, 'causes', array_agg(cause ORDER BY cause))
               FROM amiss GROUP BY round_id ORDER BY round_id LIMIT ${MAX_NAMED})) AS rounds_amiss`),
  );
}
