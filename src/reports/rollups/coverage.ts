import type { Keyring } from '../../infra/crypto';
import { allOf, NOW, type Reader, type Sql, sql } from '../../infra/db';
import { checkOrder, type Period } from '../../infra/http';
import type { RollupCoverage } from '../report.dto';
import { columnsOf, type RollupTable } from './rollup-tables';
import { type Rollup, ROLLUP_MAC } from './rollup.entity';
import { rollupColumns } from './rollups.repository';

/** How a report reads its period: some rollups by their sums, and the rest row by row. */
export interface Coverage {
  sweep: RollupCoverage;
  /** The rollups whose MAC is wrong, and which have not raised the alarm yet. */
  forged: Rollup[];
  /** The parts of the period that are read row by row. */
  spans: Period[];
  /** A subquery of the rollups' sums and the other rows. A rollup's sums have the time of its start. */
  rows(of: RollupTable): Sql;
}

export interface CoverageQuery extends Period {
  operatorId: string;
  full?: boolean;
  /** A report by day cannot use a rollup that spans a midnight of this time zone. */
  byDayIn?: string;
  /** The report reads `PLAYER_SUMS`, and no other sums. */
  byPlayer?: boolean;
}

/** Call this in the report's snapshot, so that the report reads the same sums whose MACs were checked. */
export async function loadCoverage(
  tx: Reader,
  keyring: Keyring,
  query: CoverageQuery,
): Promise<Coverage> {
  const { operatorId, full = false, byDayIn: zone } = query;
  const [from, to] = [query.from ?? '-infinity', query.to ?? 'infinity'];
  checkOrder(query);
  const stretches = await tx.rows(sql<Rollup & { fits: boolean }>`
    SELECT ${rollupColumns(operatorId, query.byPlayer ? 'players_hash' : 'sums_hash')},
           checked_at <= ${NOW} AND starts_at >= ${from} AND ends_at <= ${to}
           AND ${allOf(zone && sql`(starts_at AT TIME ZONE ${zone})::date = (ends_at AT TIME ZONE ${zone})::date`)} AS fits
    FROM stretches p WHERE operator_id = ${operatorId} AND starts_at < ${to} AND ends_at > ${from} ORDER BY starts_at`);
  const unflagged = stretches.filter(({ finding }) => finding !== 'sums_unlike_rows');
  const forged = new Set(unflagged.filter((rollup) => !keyring.isAuthentic(ROLLUP_MAC, rollup)));
  const sound = unflagged.filter((rollup) => !forged.has(rollup));
  const used = withoutOverlaps(sound.filter(({ fits, finding }) => !full && fits && !finding));
  const spans = spansBetween(used, query);
  return {
    sweep: {
      stretches: used.length,
      summedUntil: used.at(-1)?.endsAt ?? null,
      checkedSince: used.map(({ checkedAt }) => checkedAt).sort()[0] ?? null,
      sumsUnlikeRows: stretches.length - sound.length,
    },
    forged: [...forged],
    spans,
    rows: (of) => sql`(
      SELECT starts_at AS at, ${columnsOf(of)} FROM ${of.table}
      WHERE operator_id = ${operatorId} AND starts_at = ANY(${used.map(({ startsAt }) => startsAt)}::timestamptz[])
      UNION ALL SELECT at, ${columnsOf(of)} FROM ${of.rowsIn(operatorId, spans)} one_by_one)`,
  };
}

/** A rollup that was removed and later put back is authentic, but may cover rows that were summed again. */
function withoutOverlaps(sorted: Rollup[]): Rollup[] {
  const kept: Rollup[] = [];
  for (const rollup of sorted)
    if (rollup.startsAt >= (kept.at(-1)?.endsAt ?? '')) kept.push(rollup);
  return kept;
}

function spansBetween(sorted: Rollup[], { from, to }: Period): Period[] {
  if (sorted.length === 0) return [{ from, to }];
  const starts = [from, ...sorted.map(({ endsAt }) => endsAt)];
  return starts
    .map((start, index) => ({ from: start, to: sorted[index]?.startsAt ?? to }))
    .filter((span) => span.from !== span.to);
}
