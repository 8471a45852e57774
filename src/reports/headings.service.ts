import { Injectable } from '@nestjs/common';
import { checkTimeZone, type Transaction } from '../infra/db';
import type { PeriodQuery } from '../infra/http';
import { CurrenciesService } from '../operators';
import { type ReportPeriod, splitBy } from './period';

/** What every report begins with. */
@Injectable()
export class HeadingsService {
  constructor(private readonly currencies: CurrenciesService) {}

  async build(tx: Transaction, operator: string, query: PeriodQuery) {
    const { from = null, to = null, timeZone = 'UTC' } = query;
    await checkTimeZone(tx, timeZone);
    const period: ReportPeriod = { operator, from, to, timeZone, generatedAt: await tx.now() };
    return { period, byMoney: splitBy(await this.currencies.loadPlayMoneyTest(tx, operator)) };
  }
}
