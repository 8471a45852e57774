import { Injectable } from '@nestjs/common';
import { checkTimeZone, type Reader, type Sql, sql } from '../infra/db';
import { HeavyReads, type PeriodQuery, type RequestContext } from '../infra/http';
import { CurrenciesService } from '../operators';
import { askForAnotherPeriod } from './refusals';
import { ReportLayout } from './report-layout';
import type { ReportPeriod } from './report.dto';

/** Runs the queries of a report. */
@Injectable()
export class ReportReader {
  constructor(
    private readonly heavy: HeavyReads,
    private readonly currencies: CurrenciesService,
  ) {}

  /** All that `query` reads is of one moment. */
  read<Found extends object>(
    ctx: RequestContext,
    { from, to, timeZone = 'UTC' }: PeriodQuery,
    query: (tx: Reader, period: ReportPeriod) => Promise<Found>,
  ): Promise<Found & { layout: ReportLayout }> {
    const operator = ctx.operatorId;
    return this.heavy.report(ctx, async (tx) => {
      await checkTimeZone(tx, timeZone);
      const generatedAt = await tx.now();
      const period = { operator, from: from ?? null, to: to ?? null, timeZone, generatedAt };
      const findCurrency = await this.currencies.loadAll(tx, operator);
      return { ...(await query(tx, period)), layout: new ReportLayout(period, findCurrency) };
    });
  }
}

/** A whole report is held in memory. */
const MAX_ROWS = 100_000;

export async function readBounded<Row>(
  tx: Reader,
  statement: Sql<Row>,
  what: string,
): Promise<Row[]> {
  const rows = await tx.rows(sql<Row>`${statement} LIMIT ${MAX_ROWS + 1}`);
  if (rows.length > MAX_ROWS) throw askForAnotherPeriod(`there are more than ${MAX_ROWS} ${what}`);
  return rows;
}
