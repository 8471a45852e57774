import { Injectable, type StreamableFile } from '@nestjs/common';
import type { Reader } from '../infra/db';
import {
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
type Search<Query, Item> = (
  reader: Reader,
  operatorId: string,
  query: Query,
) => Promise<Page<Item>>;

/** Runs a search as a heavy read, for one page or for a whole CSV file. */
@Injectable()
export class SearchService {
  constructor(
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

  async download<Filter extends PeriodQuery, Item extends object>(
    ctx: RequestContext,
    filter: Filter & { currency?: string },
    file: { name: string; columns: readonly (keyof Item & string)[] },
    search: Search<Filter & PageQuery, Item>,
  ): Promise<StreamableFile> {
    await this.currencies.check(ctx.operatorId, filter.currency);
    return this.heavy.download(ctx, csvNamed(file.name), (reader) =>
      csvParts(file.columns, (page) => search(reader, ctx.operatorId, { ...filter, ...page })),
    );
  }
}
