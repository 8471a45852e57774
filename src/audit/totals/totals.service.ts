import { Injectable } from '@nestjs/common';
import { findTooLarge, sumBy, toJsonRows } from '../../infra/common';
import type { PageQuery, RequestContext } from '../../infra/http';
import { type Search, SearchService } from '../search.service';
import { MAX_COUNTED, type SearchCount, type SearchSum } from './totals.dto';

const ITEMS_A_STEP = 500;

/** How the items of a search add up. */
export interface Summing<Item, Key extends string, Sum extends string> {
  /** Items are summed together if they agree in these fields, and in their currency. */
  keys: readonly Key[];
  sums: readonly Sum[];
  valuesOf: (
    item: Item,
  ) => Record<NoInfer<Key> | 'currency', string> & Record<NoInfer<Sum>, bigint>;
}

/**
 * Counts and sums a search by reading its own pages, so the totals always cover what the search lists.
 * It stops at `MAX_COUNTED` items, so its work does not grow with history.
 */
@Injectable()
export class TotalsService {
  constructor(private readonly searches: SearchService) {}

  async count<Query extends object, Item>(
    ctx: RequestContext,
    filter: Query,
    search: Search<Query & PageQuery, Item>,
    visit: (item: Item) => void = () => undefined,
  ): Promise<SearchCount> {
    let count = 0;
    let cursor: string | undefined;
    do {
      const limit = Math.min(ITEMS_A_STEP, MAX_COUNTED - count);
      const page = await this.searches.page(ctx, { ...filter, limit, cursor }, search);
      page.items.forEach(visit);
      count += page.items.length;
      cursor = page.nextCursor ?? undefined;
    } while (cursor && count < MAX_COUNTED);
    return { count, shortened: cursor !== undefined };
  }

  async sum<Query extends object, Item, Key extends string, Sum extends string>(
    ctx: RequestContext,
    filter: Query,
    search: Search<Query & PageQuery, Item>,
    { keys, sums, valuesOf }: Summing<Item, Key, Sum>,
  ) {
    const rows: (ReturnType<typeof valuesOf> & { count: bigint })[] = [];
    const counted = await this.count(ctx, filter, search, (item) =>
      rows.push({ ...valuesOf(item), count: 1n }),
    );
    const exact = sumBy<Key | 'currency', Sum | 'count'>(
      rows,
      ['currency', ...keys],
      ['count', ...sums],
    );
    const currenciesTooLarge = findTooLarge(exact);
    return {
      ...counted,
      totals: toJsonRows<SearchSum>(exact, currenciesTooLarge),
      currenciesTooLarge,
    };
  }
}
