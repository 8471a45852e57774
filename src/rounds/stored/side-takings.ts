import { allOf, type Sql, sql } from '../../infra/db';
import { seatAndAmountOf } from './event-lines';

/** The `side_staked` and `side_paid` of round `r`: of all its seats, or of those in a JSON list. */
export function sideTakings(seats?: Sql): Sql {
  const sumOf = (type: 'side_bet_placed' | 'side_bet_settled') => sql`
    CASE WHEN r.format = 1 THEN 0 ELSE (
      SELECT coalesce(sum(found[2]::numeric), 0) FROM regexp_matches(r.events, ${seatAndAmountOf(type)}, 'g') found
      WHERE ${allOf(seats && sql`(${seats})::jsonb @> found[1]::jsonb`)}) END`;
  return sql`${sumOf('side_bet_placed')} AS side_staked, ${sumOf('side_bet_settled')} AS side_paid`;
}
