import { type Sql, sql } from '../../infra/db';
import { type Period, within } from '../../infra/http';
import type { Filter } from '../../rounds';
import { LEDGER_SUMS } from './rollup-tables';

type Range = [least: number, most: number];

/** What a rollup's rows hold, so that a search can tell that none of them matches. */
export interface Contents {
  /** The currencies of its ledger entries. */
  currencies: string[];
  /** By currency. The total stake of each round is in one of the `staked` ranges, and likewise its payout. */
  amounts: Record<string, Record<'staked' | 'paid', Range[]>>;
}

/**
 * A subquery that gives the `Contents` of a period as JSON text. Amounts share a range if they have the same
 * length and the same first digit, so the ranges are few, and an unusual amount seldom falls in one.
 */
export const contentsOf = (operatorId: string, period: Period): Sql => sql`jsonb_build_object(
  'currencies', ARRAY(SELECT DISTINCT currency FROM ${LEDGER_SUMS.rowsIn(operatorId, [period])} entries ORDER BY 1),
  'amounts', (
    SELECT coalesce(jsonb_object_agg(currency, totals), '{}') FROM (
      SELECT currency, jsonb_object_agg(total, ranges) AS totals FROM (
        SELECT currency, total, jsonb_agg(jsonb_build_array(low, high) ORDER BY low) AS ranges FROM (
          SELECT currency, total, min(amount) AS low, max(amount) AS high
          FROM rounds, LATERAL (VALUES ('staked', staked), ('paid', paid)) totals (total, amount)
          WHERE operator_id = ${operatorId} AND ${within('ended_at', period)}
          GROUP BY currency, total, length(amount::text), left(amount::text, 1)) ranges
        GROUP BY currency, total) by_total
      GROUP BY currency) by_currency))::text`;

const overlaps = (ranges: Range[], least = -Infinity, most = Infinity) =>
  ranges.some(([low, high]) => low <= most && high >= least);

/** False if no round of the rollup has the filter's amounts in the filter's currency. */
export const mayHaveAmounts = ({ amounts }: Contents, filter: Filter): boolean =>
  Object.entries(amounts).some(
    ([currency, { staked, paid }]) =>
      currency === (filter.currency ?? currency) &&
      overlaps(staked, filter.minStaked, filter.maxStaked) &&
      overlaps(paid, filter.minPaid, filter.maxPaid),
  );
