import type { Table } from '../api/types';
import { type Page, type Pages, usePages } from '../common/loading';
import { api, read } from './access';
import { route } from './route';

/** A page's one list, which is as the user left it when they come back. */
export function useList<Item>(load: (cursor?: string) => Promise<Page<Item>>): Pages<Item> {
  const { memory } = route.peek();
  return usePages(load, {
    kept: memory.list as Page<Item> | undefined,
    keep: (all) => (memory.list = all),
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
