import { Injectable, type StreamableFile } from '@nestjs/common';
import { type Sql, sql, verbatim } from '../../platform/database/sql';
import { type Asker, HeavyReads } from '../../platform/heavy-reads';
import { csvFile } from '../../platform/http/csv';
import { within } from '../../platform/http/paging';
import type { Time } from '../../platform/time';
import { IS_CLOSING, IS_STAKE } from '../../wallet/ledger-entry.entity';
import { exactOrRefused } from './exactness';
import { byMoney, labelled, periodOf, type ReportPeriod, type ReportQuery } from './period';
import type { Books, Reconciliation } from './reconciliation.dto';
import { roundsAmissIn } from './rounds-amiss';

const COLUMNS = [
  'money',
  'currency',
  'openingBalance',
  'deposits',
  'withdrawals',
  'stakes',
  'payouts',
  'refunds',
  'externalDebits',
  'externalCredits',
  'closingBalance',
  'openingInPlay',
  'closingInPlay',
  'grossGamingRevenue',
  'difference',
  'inPlayDifference',
] as const;

const total = (value: string, where = 'true'): Sql =>
  verbatim(`coalesce(sum(${value}) FILTER (WHERE ${where}), 0)::bigint`);

/**
 * The wallet `w` at a moment: its own row if nothing has moved since, else the running totals of
 * its last entry before. Neither is a sum of the movements, so the two sides can disagree.
 */
const standingAt = (time: Time): Sql => sql`
  (SELECT w.balance, w.in_play WHERE coalesce(w.posted_at, '-infinity') < ${time}
   UNION ALL
   (SELECT balance_after, in_play_after FROM ledger_entries
    WHERE w.posted_at >= ${time} AND (operator_id, player_id, currency) = (w.operator_id, w.player_id, w.currency)
      AND at < ${time} ORDER BY at DESC, number DESC LIMIT 1))`;

const booksOf = (operatorId: string, period: ReportPeriod) => sql<Books>`
  WITH standing AS (
    SELECT currency, ${total('opening.balance')} AS opening_balance, ${total('opening.in_play')} AS opening_in_play,
           ${total('closing.balance')} AS closing_balance, ${total('closing.in_play')} AS closing_in_play
    FROM wallets w
    LEFT JOIN LATERAL ${standingAt(period.from ?? '-infinity')} opening ON true
    LEFT JOIN LATERAL ${standingAt(period.to ?? 'infinity')} closing ON true
    WHERE operator_id = ${operatorId} GROUP BY currency
  ), moved AS (
    SELECT currency, kind, external, sum(amount) AS amount, sum(house) AS house FROM ledger_entries
    WHERE operator_id = ${operatorId} AND ${within('at', period)} GROUP BY 1, 2, 3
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
    FROM standing FULL JOIN moved USING (currency) GROUP BY currency
  )
  SELECT *,
    closing_balance - (opening_balance + deposits - withdrawals - stakes + payouts + refunds
                       + external_debits - external_credits) AS difference,
    closing_in_play - (opening_in_play + stakes - payouts - refunds - gross_gaming_revenue) AS in_play_difference
  FROM books ORDER BY currency`;

@Injectable()
export class Reconciliations {
  constructor(private readonly heavy: HeavyReads) {}

  report(asker: Asker, query: ReportQuery): Promise<Reconciliation> {
    const report = this.heavy.report(asker, async (tx) => {
      const period = await periodOf(tx, query);
      const books = await tx.rows(booksOf(asker.operatorId, period));
      const rounds = await roundsAmissIn(tx, asker.operatorId, period);
      const addsUp = books.every(
        ({ difference, inPlayDifference }) => !difference && !inPlayDifference,
      );
      const balanced = addsUp && rounds.roundsAmiss.length === 0 && rounds.gapsInLog === 0;
      return { ...period, balanced, ...rounds, ...byMoney(books) };
    });
    return exactOrRefused(report);
  }

  async csv(asker: Asker, query: ReportQuery): Promise<StreamableFile> {
    const { real, play } = await this.report(asker, query);
    return csvFile('reconciliation', COLUMNS, labelled(real, play));
  }
}
