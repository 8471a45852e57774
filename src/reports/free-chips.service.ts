import { Injectable, type StreamableFile } from '@nestjs/common';
import { type ExactAsText, findTooLarge, parseSums, toJsonRows } from '../infra/common';
import { NOW, sql } from '../infra/db';
import { type Period, type PeriodQuery, type RequestContext, within } from '../infra/http';
import { type CampaignChips, CHIP_SUMS, type FreeChipsReport } from './free-chips.dto';
import { readBounded, ReportReader } from './report-reader.service';

const chipsByCampaign = (operatorId: string, period: Period) => sql<ExactAsText<CampaignChips>>`
  SELECT campaign, currency, sum(granted)::numeric AS granted, sum(granted * amount::numeric) AS granted_value,
         sum(used)::numeric AS used, sum(used * amount::numeric) AS used_value,
         sum(expired)::numeric AS expired, sum(cancelled)::numeric AS cancelled, sum(cost) AS cost
  FROM (
    SELECT campaign, currency, amount, count AS granted, 0 AS used, 0 AS expired, 0 AS cancelled, 0::bigint AS cost
    FROM grants WHERE operator_id = ${operatorId} AND ${within('created_at', period)}
    UNION ALL
    SELECT campaign, currency, amount, 0, 1, 0, 0, won
    FROM played_chips p JOIN grants g ON g.operator_id = ${operatorId} AND g.id = p.grant_id
    WHERE p.operator_id = ${operatorId} AND ${within('p.ended_at', period)} AND NOT is_returned
    UNION ALL
    SELECT campaign, currency, amount, 0, 0, (count - used) * (ends_at = expires_at)::int, (count - used) * (ends_at < expires_at)::int, 0
    FROM grants WHERE operator_id = ${operatorId} AND ${within('ends_at', period)} AND ends_at <= ${NOW}) chips
  GROUP BY 1, 2 ORDER BY 1, 2`;

@Injectable()
export class FreeChipsService {
  constructor(private readonly reader: ReportReader) {}

  async report(ctx: RequestContext, query: PeriodQuery): Promise<FreeChipsReport> {
    const { layout, rows } = await this.read(ctx, query);
    const currenciesTooLarge = findTooLarge(rows);
    const lists = layout.splitByMoney(toJsonRows<CampaignChips>(rows, currenciesTooLarge));
    return { ...layout.period, currenciesTooLarge, ...lists };
  }

  async csv(ctx: RequestContext, query: PeriodQuery): Promise<StreamableFile> {
    const { layout, rows } = await this.read(ctx, query);
    return layout.toCsv(
      'free-chips',
      {
        columns: ['campaign', 'currency', ...CHIP_SUMS],
        amounts: ['grantedValue', 'usedValue', 'cost'],
      },
      rows,
    );
  }

  private read(ctx: RequestContext, query: PeriodQuery) {
    return this.reader.read(ctx, query, async (tx) => {
      const sums = await readBounded(tx, chipsByCampaign(ctx.operatorId, query), 'campaigns');
      return { rows: sums.map((row) => parseSums<CampaignChips>(row, CHIP_SUMS)) };
    });
  }
}
