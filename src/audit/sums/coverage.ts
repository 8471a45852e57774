import { only, type Reader } from '../../platform/database/database';
import { allOf, NOW, type Sql, sql } from '../../platform/database/sql';
import { checkOrder, type Period } from '../../platform/http/paging';
import { UNLIKE_STRETCHES } from './stretches.repository';
import { columnsOf, type Summands } from './summands';
import type { Sweep } from './sweep.dto';

/** How a report reads its period: some stretches by their sums, and the rest row by row. */
export interface Coverage {
  sweep: Sweep;
  /** What no stretch's sums stand for. */
  spans: Period[];
  /** A subquery of both. A stretch's sums are dated at its start. */
  rows(of: Summands): Sql;
}

interface Wanted extends Period {
  operatorId: string;
  full?: boolean;
  /** A report by day cannot use a stretch that has a midnight of this zone in it. */
  byDayIn?: string;
}

/** In the transaction of its report, so that both see the same stretches. */
export async function coverageOf(tx: Reader, wanted: Wanted): Promise<Coverage> {
  const { operatorId, full = false, byDayIn: zone } = wanted;
  const [from, to] = [wanted.from ?? '-infinity', wanted.to ?? 'infinity'];
  checkOrder(wanted);
  const usable = sql`stretches WHERE operator_id = ${operatorId} AND NOT ${full} AND finding IS NULL AND checked_at <= ${NOW}
    AND starts_at >= ${from} AND starts_at < ${to} AND ends_at <= ${to}
    AND ${allOf(zone && sql`(starts_at AT TIME ZONE ${zone})::date = (ends_at AT TIME ZONE ${zone})::date`)}`;

  const sweep = only(
    await tx.rows(sql<Sweep>`
      SELECT count(*) AS stretches, max(ends_at) AS summed_until, min(checked_at) AS checked_since,
             (SELECT count(*) FROM ${UNLIKE_STRETCHES} AND operator_id = ${operatorId}
              AND starts_at < ${to} AND ends_at > ${from}) AS sums_unlike_rows
      FROM ${usable}`),
  );
  const spans =
    sweep.stretches === 0
      ? [{ from: wanted.from, to: wanted.to }]
      : await tx.rows(sql<Period>`
          SELECT nullif(lower(span), '-infinity') AS from, nullif(upper(span), 'infinity') AS to
          FROM unnest(tstzmultirange(tstzrange(${from}, ${to}))
                      - (SELECT range_agg(tstzrange(starts_at, ends_at)) FROM ${usable})) span`);
  return {
    sweep,
    spans,
    rows: (of) => sql`(
      SELECT starts_at AS at, ${columnsOf(of)} FROM ${of.table}
      WHERE operator_id = ${operatorId} AND starts_at >= ${from} AND starts_at < ${to}
        AND starts_at IN (SELECT starts_at FROM ${usable})
      UNION ALL SELECT at, ${columnsOf(of)} FROM ${of.rowsIn(operatorId, spans)} one_by_one)`,
  };
}
