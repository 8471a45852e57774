import type { StreamableFile } from '@nestjs/common';
import { stringify } from 'csv-stringify/sync';
import { attachment, type Download } from './download';
import type { Page, PageQuery } from './paging';

export const CSV = 'text/csv';

const ROWS_A_STEP = 500;

type Columns<Row> = readonly (keyof Row & string)[];

export const csvNamed = (name: string): Download => ({
  type: `${CSV}; charset=utf-8`,
  name: `${name}.csv`,
});

export function csvFile<Row extends object>(
  title: string,
  columns: Columns<Row>,
  rows: Row[],
): StreamableFile {
  return attachment(csvOf(columns, rows, true), csvNamed(title));
}

/** Every item of a list, a page at a time. */
export async function* pagesOf<Row>(
  list: (query: PageQuery) => Promise<Page<Row>>,
): AsyncGenerator<Row[], void> {
  let cursor: string | undefined;
  do {
    const page = await list({ limit: ROWS_A_STEP, cursor });
    yield page.items;
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
}

export async function* csvParts<Row extends object>(
  columns: Columns<Row>,
  list: (query: PageQuery) => Promise<Page<Row>>,
): AsyncGenerator<string, void> {
  let isFirst = true;
  for await (const rows of pagesOf(list)) {
    yield csvOf(columns, rows, isFirst);
    isFirst = false;
  }
}

const csvOf = <Row extends object>(columns: Columns<Row>, rows: Row[], isFirst: boolean): string =>
  stringify(rows, {
    columns: [...columns],
    header: isFirst,
    // Without the mark, Excel reads UTF-8 as the local code page.
    bom: isFirst,
    record_delimiter: 'windows',
    // A spreadsheet may split on any of these, depending on its locale.
    quoted_match: /[;\t\r\n]/,
    cast: { boolean: String, string: asText },
  });

/** Only text is defused: the library's own option would also turn -500 into text. */
const asText = (cell: string): string =>
  /^(\s*[=+\-@＝＋－＠]|[\t\r])/.test(cell) ? `'${cell}` : cell;
