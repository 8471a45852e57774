import { Injectable, type StreamableFile } from '@nestjs/common';
import { type Asker, HeavyReads } from '../../platform/heavy-reads';
import { csvFile } from '../../platform/http/csv';
import { exactOrRefused } from './exactness';
import { byMoney, labelled, periodOf, type ReportQuery } from './period';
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
] as const;

@Injectable()
export class ReconciliationService {
  constructor(
    private readonly heavy: HeavyReads,
    private readonly sums: ReconciliationRepository,
  ) {}

  report(asker: Asker, query: ReportQuery): Promise<Reconciliation> {
    const report = this.heavy.report(asker, async (tx) => {
      const period = await periodOf(tx, query);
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

  async csv(asker: Asker, query: ReportQuery): Promise<StreamableFile> {
    const { real, play } = await this.report(asker, query);
    return csvFile('reconciliation', COLUMNS, labelled(real, play));
  }
}
