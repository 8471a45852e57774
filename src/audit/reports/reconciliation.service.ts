import { Injectable, type StreamableFile } from '@nestjs/common';
import { type Asker, HeavyReads } from '../../platform/heavy-reads';
import { csvFile } from '../../platform/http/csv';
import type { PeriodQuery } from '../../platform/http/paging';
import { exactOrRefused } from './exactness';
import { HeadingsService } from './headings.service';
import { fileNameOf, labelled } from './period';
import type { Reconciliation } from './reconciliation.dto';
import { ReconciliationRepository } from './reconciliation.repository';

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
  'owed',
  'owedRollbacks',
] as const;

@Injectable()
export class ReconciliationService {
  constructor(
    private readonly heavy: HeavyReads,
    private readonly sums: ReconciliationRepository,
    private readonly headings: HeadingsService,
  ) {}

  report(asker: Asker, query: PeriodQuery): Promise<Reconciliation> {
    const report = this.heavy.report(asker, async (tx) => {
      const { period, byMoney } = await this.headings.of(tx, asker.operatorId, query);
      const books = await this.sums.books(tx, asker.operatorId, period);
      const rounds = await this.sums.roundsAmiss(tx, asker.operatorId, period);
      const addsUp = books.every(
        ({ difference, inPlayDifference }) => !difference && !inPlayDifference,
      );
      const balanced = addsUp && rounds.roundsAmiss.length === 0 && rounds.gapsInLog === 0;
      return { ...period, balanced, ...rounds, ...byMoney(books) };
    });
    return exactOrRefused(report);
  }

  async csv(asker: Asker, query: PeriodQuery): Promise<StreamableFile> {
    const report = await this.report(asker, query);
    return csvFile(
      fileNameOf('reconciliation', report),
      COLUMNS,
      labelled(report.real, report.play),
    );
  }
}
