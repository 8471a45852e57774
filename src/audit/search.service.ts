import { Injectable, type StreamableFile } from '@nestjs/common';
import { Database, type Reader } from '../infra/db';
import {
  type CsvColumns,
  csvNamed,
  csvParts,
  HeavyReads,
  type Page,
  type PageQuery,
  type PeriodQuery,
  type RequestContext,
} from '../infra/http';
import { CurrenciesService } from '../operators';

/** Reads one page of an operator's rows. */
export type Search<Query, Item> = (
  reader: Reader,
  operatorId: string,
  query: Query,
) => Promise<Page<Item>>;

/** Runs a search as a heavy read, for one page or for a whole CSV file. */
@Injectable()
export class SearchService {
  constructor(
    private readonly database: Database,
    private readonly heavy: HeavyReads,
    private readonly currencies: CurrenciesService,
  ) {}

  async page<Query extends PageQuery, Item>(
    ctx: RequestContext,
    query: Query & { currency?: string },
    search: Search<Query, Item>,
  ): Promise<Page<Item>> {
    await this.currencies.check(ctx.operatorId, query.currency);
    return this.heavy.step(ctx, (reader) => search(reader, ctx.operatorId, query));
  }

  async download<Filter extends PeriodQuery, Item extends { currency: string | null }>(
    ctx: RequestContext,
    filter: Filter & { currency?: string },
    file: { name: string; columns: CsvColumns<Item> },
    search: Search<Filter & PageQuery, Item>,
  ): Promise<StreamableFile> {
    await this.currencies.check(ctx.operatorId, filter.currency);
    const findCurrency = await this.currencies.loadAll(this.database, ctx.operatorId);
    const units = { timeZone: filter.timeZone ?? 'UTC', findCurrency };
    return this.heavy.download(ctx, csvNamed(file.name), (reader) =>
      csvParts(file.columns, units, (page) =>
        search(reader, ctx.operatorId, { ...filter, ...page }),
      ),
    );
  }
}
