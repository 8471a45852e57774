import { type Sql, sql, verbatim } from '../../infra/db';
import { type Period, within } from '../../infra/http';

/** A subquery with the rows that `select` finds in each of some periods, which do not overlap. */
export function across(spans: Period[], select: (isIn: (column: string) => Sql) => Sql): Sql {
  const [span, another] = spans;
  // Postgres plans better for bounds that it can see.
  if (span && !another) return sql`(${select((column) => within(column, span))} OFFSET 0)`;
  const isIn = (column: string) => verbatim(`${column} >= span.starts AND ${column} < span.ends`);
  return sql`(
    SELECT found.* FROM unnest(${spans.map(({ from }) => from ?? '-infinity')}::timestamptz[],
                               ${spans.map(({ to }) => to ?? 'infinity')}::timestamptz[]) span (starts, ends),
    LATERAL (${select(isIn)} OFFSET 0) found)`;
}
