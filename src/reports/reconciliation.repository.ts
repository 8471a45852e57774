import type { ExactAsText, Time } from '../infra/common';
import { type Sql, sql, verbatim } from '../infra/db';
import { type Period, within } from '../infra/http';
import { IS_CLOSING, IS_STAKE, OWED_CALLS, sumOwed } from '../wallet';
import type { CurrencyReconciliation } from './reconciliation.dto';
import type { Coverage } from './rollups/coverage';
import { LEDGER_SUMS } from './rollups/rollup-tables';

const total = (value: string, where = 'true'): Sql =>
  verbatim(`coalesce(sum(${value}) FILTER (WHERE ${where}), 0)`);

/**
 * The balances of the wallet `w` at a moment. They come from its own row if nothing has moved since, and
 * else from its last entry before that moment. Neither sums the movements, so a comparison can find a fault.
 */
const balancesAt = (operatorId: string, time: Time): Sql => sql`
  (SELECT w.balance, w.in_play WHERE coalesce(w.posted_at, '-infinity') < ${time}
   UNION ALL
   (SELECT balance_after, in_play_after FROM ledger
    WHERE w.posted_at >= ${time} AND operator_id = ${operatorId} AND wallet_key = w.key
      AND at < ${time} ORDER BY at DESC, number DESC LIMIT 1))`;

type Sums = ExactAsText<CurrencyReconciliation>;

export const reconcile = (operatorId: string, period: Period, coverage: Coverage) => sql<Sums>`
  WITH balances AS (
    SELECT currency, ${total('opening.balance')} AS opening_balance, ${total('opening.in_play')} AS opening_in_play,
           ${total('closing.balance')} AS closing_balance, ${total('closing.in_play')} AS closing_in_play
    FROM wallets w
    LEFT JOIN LATERAL ${balancesAt(operatorId, period.from ?? '-infinity')} opening ON true
    LEFT JOIN LATERAL ${balancesAt(operatorId, period.to ?? 'infinity')} closing ON true
    WHERE operator_id = ${operatorId} GROUP BY currency
  ), moved AS (
    SELECT currency, kind, external, sum(amount) AS amount, sum(house) AS house FROM ${coverage.rows(LEDGER_SUMS)} e GROUP BY 1, 2, 3
  ), books AS (
    SELECT currency, ${total('amount', "kind = 'deposit'")} AS deposits,
           ${total('-amount', "kind = 'withdrawal'")} AS withdrawals,
           ${total('-amount', IS_STAKE)} AS stakes,
           ${total('amount', "kind = 'payout'")} AS payouts,
           ${total('amount', "kind = 'refund'")} AS refunds,
           ${total('-amount', `external AND ${IS_STAKE}`)} AS external_debits,
           ${total('amount', `external AND ${IS_CLOSING}`)} AS external_credits,
           ${total('house')} AS gross_gaming_revenue,
           coalesce(min(opening_balance), 0) AS opening_balance, coalesce(min(closing_balance), 0) AS closing_balance,
           coalesce(min(opening_in_play), 0) AS opening_in_play, coalesce(min(closing_in_play), 0) AS closing_in_play
    FROM balances FULL JOIN moved USING (currency) GROUP BY currency
  ), owing AS (
    SELECT call ->> 'currency' AS currency, ${sumOwed(sql`true`)} AS owed, ${sumOwed(sql`type = 'rollback'`)} AS owed_rollbacks
    FROM ${OWED_CALLS}
    AND operator_id = ${operatorId} AND ${within('created_at', { to: period.to })} GROUP BY 1
  )
  SELECT books.*, coalesce(owed, 0) AS owed, coalesce(owed_rollbacks, 0) AS owed_rollbacks,
    closing_balance - (opening_balance + deposits - withdrawals - stakes + payouts + refunds
                       + external_debits - external_credits) AS difference,
    closing_in_play - (opening_in_play + stakes - payouts - refunds - gross_gaming_revenue) AS in_play_difference
  FROM books LEFT JOIN owing USING (currency) ORDER BY currency`;
