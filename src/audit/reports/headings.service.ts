import { Injectable } from '@nestjs/common';
import { CurrenciesService } from '../../access/currencies.service';
import type { Transaction } from '../../platform/database/database';
import { checkTimeZone } from '../../platform/database/time-zones';
import type { PeriodQuery } from '../../platform/http/paging';
import { type ReportPeriod, splitBy } from './period';

/** What every report begins with. */
@Injectable()
export class HeadingsService {
  constructor(private readonly currencies: CurrenciesService) {}

  async of(tx: Transaction, operator: string, query: PeriodQuery) {
    const { from = null, to = null, timeZone = 'UTC' } = query;
    await checkTimeZone(tx, timeZone);
    const period: ReportPeriod = { operator, from, to, timeZone, generatedAt: await tx.now() };
    return { period, byMoney: splitBy(await this.currencies.playMoneyOf(tx, operator)) };
  }
}
