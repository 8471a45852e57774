import { Injectable, type StreamableFile } from '@nestjs/common';
import { type Asker, HeavyReads } from '../../platform/heavy-reads';
import { csvFile } from '../../platform/http/csv';
import { coverageOf } from '../sums/coverage';
import { roundsAmissIn } from '../sums/rounds-amiss';
import type { SummedQuery } from '../sums/sweep.dto';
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

  report(asker: Asker, query: SummedQuery): Promise<Reconciliation> {
    const report = this.heavy.report(asker, async (tx) => {
      const { period, byMoney } = await this.headings.of(tx, asker.operatorId, query);
      const coverage = await coverageOf(tx, { ...query, operatorId: asker.operatorId });
      const { sweep, spans } = coverage;
      const books = await this.sums.books(tx, period, coverage);
      const rounds = await roundsAmissIn(tx, asker.operatorId, spans);
      const addsUp = books.every(
        ({ difference, inPlayDifference }) => !difference && !inPlayDifference,
      );
      const balanced =
        addsUp && rounds.roundsAmiss.length + rounds.gapsInLog + sweep.sumsUnlikeRows === 0;
      return { ...period, balanced, sweep, ...rounds, ...byMoney(books) };
    });
    return exactOrRefused(report);
  }

  async csv(asker: Asker, query: SummedQuery): Promise<StreamableFile> {
    const report = await this.report(asker, query);
    return csvFile(
      fileNameOf('reconciliation', report),
      COLUMNS,
      labelled(report.real, report.play),
    );
  }
}
