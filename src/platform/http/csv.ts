import { pipeline, Readable } from 'node:stream';
import { StreamableFile } from '@nestjs/common';
import { stringify } from 'csv-stringify';
import type { Page, PageQuery } from './paging';

export const CSV = 'text/csv';

export function csvFile<Row extends object>(
  name: string,
  columns: readonly (keyof Row & string)[],
  rows: Iterable<Row> | AsyncIterable<Row>,
): StreamableFile {
  const csv = stringify({
    columns: [...columns],
    header: true,
    // Without the mark, Excel reads UTF-8 as the local code page.
    bom: true,
    record_delimiter: 'windows',
    // A spreadsheet may split on any of these, depending on its locale.
    quoted_match: /[;\t\r\n]/,
    cast: { boolean: String, string: asText },
  });
  return new StreamableFile(
    pipeline(Readable.from(rows), csv, () => undefined),
    { type: `${CSV}; charset=utf-8`, disposition: `attachment; filename="${name}.csv"` },
  );
}

/** Only text is defused: the library's own option would also turn -500 into text. */
const asText = (cell: string): string =>
  /^(\s*[=+\-@＝＋－＠]|[\t\r])/.test(cell) ? `'${cell}` : cell;

/** Every item of a list. The first page is read at once, so that a refusal precedes the file. */
export async function everyItem<Item>(
  list: (query: PageQuery) => Promise<Page<Item>>,
): Promise<AsyncIterable<Item>> {
  const limit = 1000;
  let page = await list({ limit });
  return (async function* () {
    yield* page.items;
    while (page.nextCursor) {
      page = await list({ limit, cursor: page.nextCursor });
      yield* page.items;
    }
  })();
}
