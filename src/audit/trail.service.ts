import { Injectable, type StreamableFile } from '@nestjs/common';
import type { Reader } from '../platform/database/database';
import { type Asker, HeavyReads } from '../platform/heavy-reads';
import { csvNamed, csvParts } from '../platform/http/csv';
import { mapPage, type Page } from '../platform/http/paging';
import { type AuditEntry, viewOfAuditEntry } from '../wallet/wallet.dto';
import type { ChangeSearch, ChangeView, EntryFilter, EntrySearch } from './trail.dto';
import { TrailRepository } from './trail.repository';

const COLUMNS = [
  'id',
  'at',
  'playerId',
  'currency',
  'kind',
  'amount',
  'balanceAfter',
  'roundId',
  'inPlay',
  'house',
  'cashier',
  'external',
] as const;

/** The two append-only lists: of money, and of changes. */
@Injectable()
export class TrailService {
  constructor(
    private readonly heavy: HeavyReads,
    private readonly trail: TrailRepository,
  ) {}

  entries(asker: Asker, query: EntrySearch): Promise<Page<AuditEntry>> {
    return this.heavy.step(asker, (reader) => this.pageOfEntries(reader, asker.operatorId, query));
  }

  entriesCsv(asker: Asker, filter: EntryFilter): Promise<StreamableFile> {
    return this.heavy.download(asker, csvNamed('entries'), (reader) =>
      csvParts(COLUMNS, (page) =>
        this.pageOfEntries(reader, asker.operatorId, { ...filter, ...page }),
      ),
    );
  }

  changes(asker: Asker, query: ChangeSearch): Promise<Page<ChangeView>> {
    return this.heavy.step(asker, (reader) => this.trail.changes(reader, asker.operatorId, query));
  }

  private async pageOfEntries(reader: Reader, operatorId: string, query: EntrySearch) {
    return mapPage(await this.trail.entries(reader, operatorId, query), viewOfAuditEntry);
  }
}
