import { Injectable, type StreamableFile } from '@nestjs/common';
import { findTooLarge, parseSums, toJsonRows } from '../infra/common';
import type { Reader } from '../infra/db';
import type { RequestContext } from '../infra/http';
import {
  type CurrencyReconciliation,
  type Reconciliation,
  RECONCILIATION_SUMS,
} from './reconciliation.dto';
import { reconcile } from './reconciliation.repository';
import { ReportReader } from './report-reader.service';
import type { SummedQuery } from './report.dto';
import { RollupsService } from './rollups/rollups.service';
import { findRoundFaults } from './round-faults';

@Injectable()
export class ReconciliationService {
  constructor(
    private readonly reader: ReportReader,
    private readonly rollups: RollupsService,
  ) {}

  async report(ctx: RequestContext, query: SummedQuery): Promise<Reconciliation> {
    const { layout, sweep, rows, faults } = await this.reader.read(ctx, query, async (tx) => {
      const sums = await this.sum(tx, ctx.operatorId, query);
      return { ...sums, faults: await findRoundFaults(tx, ctx.operatorId, sums.spans) };
    });
    const balanced =
      rows.every(({ difference, inPlayDifference }) => !difference && !inPlayDifference) &&
      faults.roundsAmiss.length + faults.gapsInLog + sweep.sumsUnlikeRows === 0;
    const currenciesTooLarge = findTooLarge(rows);
    const lists = layout.splitByMoney(toJsonRows<CurrencyReconciliation>(rows, currenciesTooLarge));
    return { ...layout.period, balanced, sweep, ...faults, currenciesTooLarge, ...lists };
  }

  async csv(ctx: RequestContext, query: SummedQuery): Promise<StreamableFile> {
    const { layout, rows } = await this.reader.read(ctx, query, (tx) =>
      this.sum(tx, ctx.operatorId, query),
    );
    return layout.toCsv(
      'reconciliation',
      { columns: ['currency', ...RECONCILIATION_SUMS], amounts: RECONCILIATION_SUMS },
      rows,
    );
  }

  private async sum(tx: Reader, operatorId: string, query: SummedQuery) {
    const coverage = await this.rollups.findCoverage(tx, { ...query, operatorId });
    const sums = await tx.rows(reconcile(operatorId, query, coverage));
    const rows = sums.map((row) => parseSums<CurrencyReconciliation>(row, RECONCILIATION_SUMS));
    return { sweep: coverage.sweep, spans: coverage.spans, rows };
  }
}
