import type { Table } from '../api/types';
import { type Page, type Pages, usePages } from '../common/loading';
import { api, read } from './access';
import { route } from './route';

/** A list that is as the user left it when they come back to its page. `name` tells it from the page's others. */
export function useList<Item>(
  name: string,
  load: (cursor?: string) => Promise<Page<Item>>,
): Pages<Item> {
  const { lists } = route.peek().memory;
  return usePages(load, {
    kept: lists[name] as Page<Item> | undefined,
    keep: (all) => (lists[name] = all),
  });
}

const MAX_TABLES = 2000;

/** For a filter's choices. Any other table can still be named in the address. */
export async function allTables(cursor?: string, before: Table[] = []): Promise<Table[]> {
  const query = { limit: 200, cursor };
  const { items, nextCursor } = await read(api.GET('/tables', { params: { query } }));
  const all = [...before, ...items];
  return nextCursor && all.length < MAX_TABLES ? allTables(nextCursor, all) : all;
}
