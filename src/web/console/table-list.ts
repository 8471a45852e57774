import type { Table } from '../api/types';
import type { Page } from '../common/loading';
import { api, read } from './access';
import { readPages } from './refresh';

const [PAGE, PAGES] = [200, 10];

/** Reads a list for a form's choices. A filter can still name an item beyond the limit in the address. */
async function loadChoices<Item>(
  load: (query: { limit: number; cursor?: string }) => Promise<Page<Item>>,
): Promise<Item[]> {
  return (await readPages((cursor) => load({ limit: PAGE, cursor }), PAGES)).items;
}

export const loadTables = (): Promise<Table[]> =>
  loadChoices((query) => read(api.GET('/tables', { params: { query } })));

export const loadGames = () =>
  loadChoices((query) => read(api.GET('/games', { params: { query } })));
