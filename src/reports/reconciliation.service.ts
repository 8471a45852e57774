import { Injectable, type StreamableFile } from '@nestjs/common';
import { findTooLarge, toJsonRows } from '../infra/common';
import type { Transaction } from '../infra/db';
import { type Asker, csvFile, HeavyReads } from '../infra/http';
import { exactOrRefused } from './exactness';
import { HeadingsService } from './headings.service';
import { fileNameOf, labelled } from './period';
import { type Books, BOOKS_SUMS, type Reconciliation } from './reconciliation.dto';
import { ReconciliationRepository } from './reconciliation.repository';
import type { SummedQuery } from './rollups/rollup.dto';
import { SweepService } from './rollups/rollups.service';
import { roundsAmissIn } from './round-faults';

@Injectable()
export class ReconciliationService {
  constructor(
    private readonly heavy: HeavyReads,
    private readonly sums: ReconciliationRepository,
    private readonly headings: HeadingsService,
    private readonly sweep: SweepService,
  ) {}

  report(asker: Asker, query: SummedQuery): Promise<Reconciliation> {
    const report = this.heavy.report(asker, async (tx) => {
      const { period, byMoney, sweep, spans, books } = await this.read(tx, asker.operatorId, query);
      const rounds = await roundsAmissIn(tx, asker.operatorId, spans);
      const addsUp = books.every(
        ({ difference, inPlayDifference }) => !difference && !inPlayDifference,
      );
      const balanced =
        addsUp && rounds.roundsAmiss.length + rounds.gapsInLog + sweep.sumsUnlikeRows === 0;
      const currenciesTooLarge = findTooLarge(books);
      const listed = byMoney(toJsonRows<Books>(books, currenciesTooLarge));
      return { ...period, balanced, sweep, ...rounds, currenciesTooLarge, ...listed };
    });
    return exactOrRefused(report);
  }

  async csv(asker: Asker, query: SummedQuery): Promise<StreamableFile> {
    const { period, byMoney, books } = await this.heavy.report(asker, (tx) =>
      this.read(tx, asker.operatorId, query),
    );
    const { real, play } = byMoney(books);
    return csvFile(
      fileNameOf('reconciliation', period),
      ['money', 'currency', ...BOOKS_SUMS],
      labelled(real, play),
    );
  }

  private async read(tx: Transaction, operatorId: string, query: SummedQuery) {
    const heading = await this.headings.of(tx, operatorId, query);
    const coverage = await this.sweep.findCoverage(tx, { ...query, operatorId });
    const { sweep, spans } = coverage;
    return { ...heading, sweep, spans, books: await this.sums.books(tx, heading.period, coverage) };
  }
}
