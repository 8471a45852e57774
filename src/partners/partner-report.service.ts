import { Injectable } from '@nestjs/common';
import { decimalsOf, type Exact, findTooLarge, toJsonRows } from '../infra/common';
import { checkOrder, type PeriodQuery, type RequestContext } from '../infra/http';
import { type KeyCaller, viewOfOperator } from '../operators';
import { StatusService } from '../ops';
import { RevenueService, type RevenueTotal, sumByCurrency } from '../reports';
import type { PartnerReport } from './partner.dto';
import { PartnersService } from './partners.service';

/** Revenue and status across a partner's operators. */
@Injectable()
export class PartnerReportService {
  constructor(
    private readonly partners: PartnersService,
    private readonly revenue: RevenueService,
    private readonly status: StatusService,
  ) {}

  /** Each operator's report waits in that operator's own line, so a partner takes no more than its operators could. */
  async report(caller: KeyCaller, ctx: RequestContext, query: PeriodQuery): Promise<PartnerReport> {
    checkOrder(query);
    const all = [];
    for (const operator of await this.partners.getAll(caller)) {
      const own = { ...ctx, operatorId: operator.id };
      const revenue = await this.revenue.sumRealMoney(own, query);
      all.push({ operator: viewOfOperator(operator), revenue, status: await this.status.get(own) });
    }
    const sums = all.flatMap(({ revenue }) => revenue);
    const totals = sumByCurrency(sums.filter(({ currency }) => decimalsOf(currency) !== undefined));
    const currenciesTooLarge = findTooLarge([...sums, ...totals]);
    const toJson = (rows: Exact<RevenueTotal>[]) =>
      toJsonRows<RevenueTotal>(rows, currenciesTooLarge);
    return {
      operators: all.map((each) => ({ ...each, revenue: toJson(each.revenue) })),
      totals: toJson(totals),
      currenciesTooLarge,
    };
  }
}
