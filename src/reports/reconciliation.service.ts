import { Injectable, type StreamableFile } from '@nestjs/common';
import { findTooLarge, toJsonRows } from '../infra/common';
import type { Transaction } from '../infra/db';
import { csvFile, HeavyReads, type RequestContext } from '../infra/http';
import { exactOrRefused } from './exactness';
import { HeadingsService } from './headings.service';
import { fileNameOf, labelled } from './period';
import {
  type CurrencyReconciliation,
  type Reconciliation,
  RECONCILIATION_SUMS,
} from './reconciliation.dto';
import { ReconciliationRepository } from './reconciliation.repository';
import type { SummedQuery } from './rollups/rollup.dto';
import { RollupsService } from './rollups/rollups.service';
import { roundsAmissIn } from './round-faults';

@Injectable()
export class ReconciliationService {
  constructor(
    private readonly heavy: HeavyReads,
    private readonly sums: ReconciliationRepository,
    private readonly headings: HeadingsService,
    private readonly rollups: RollupsService,
  ) {}

  report(ctx: RequestContext, query: SummedQuery): Promise<Reconciliation> {
    const report = this.heavy.report(ctx, async (tx) => {
      const { period, byMoney, sweep, spans, books } = await this.read(tx, ctx.operatorId, query);
      const rounds = await roundsAmissIn(tx, ctx.operatorId, spans);
      const addsUp = books.every(
        ({ difference, inPlayDifference }) => !difference && !inPlayDifference,
      );
      const balanced =
        addsUp && rounds.roundsAmiss.length + rounds.gapsInLog + sweep.sumsUnlikeRows === 0;
      const currenciesTooLarge = findTooLarge(books);
      const listed = byMoney(toJsonRows<CurrencyReconciliation>(books, currenciesTooLarge));
      return { ...period, balanced, sweep, ...rounds, currenciesTooLarge, ...listed };
    });
    return exactOrRefused(report);
  }

  async csv(ctx: RequestContext, query: SummedQuery): Promise<StreamableFile> {
    const { period, byMoney, books } = await this.heavy.report(ctx, (tx) =>
      this.read(tx, ctx.operatorId, query),
    );
    const { real, play } = byMoney(books);
    return csvFile(
      fileNameOf('reconciliation', period),
      ['money', 'currency', ...RECONCILIATION_SUMS],
      labelled(real, play),
    );
  }

  private async read(tx: Transaction, operatorId: string, query: SummedQuery) {
    const heading = await this.headings.build(tx, operatorId, query);
    const coverage = await this.rollups.findCoverage(tx, { ...query, operatorId });
    const { sweep, spans } = coverage;
    return {
      ...heading,
      sweep,
      spans,
      books: await this.sums.reconcile(tx, heading.period, coverage),
    };
  }
}
