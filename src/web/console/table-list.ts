import type { Table } from '../api/types';
import { api, read } from './access';

const MAX_TABLES = 2000;

/** These become a form's choices. A filter can still name a table beyond the limit in the address. */
export async function loadTables(cursor?: string, before: Table[] = []): Promise<Table[]> {
  const query = { limit: 200, cursor };
  const { items, nextCursor } = await read(api.GET('/tables', { params: { query } }));
  const all = [...before, ...items];
  return nextCursor && all.length < MAX_TABLES ? loadTables(nextCursor, all) : all;
}
