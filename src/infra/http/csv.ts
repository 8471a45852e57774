import type { StreamableFile } from '@nestjs/common';
import { stringify } from 'csv-stringify/sync';
import { toDecimal } from '../../evidence';
import { timeFormatIn } from '../common';
import { attachment, type Download } from './download';
import type { Page, PageQuery } from './paging';

export const CSV = 'text/csv';

const ROWS_A_STEP = 500;

/** The columns of a file. Each of `amounts` is written again after all columns, in the currency's own units. */
export interface CsvColumns<Row> {
  columns: readonly (keyof Row & string)[];
  amounts: readonly (keyof Row & string)[];
  times?: readonly (keyof Row & string)[];
}

/** What a file needs to write times and amounts for its reader. */
export interface CsvUnits {
  timeZone: string;
  findCurrency: (code: string) => { decimals: number } | undefined;
}

interface InCurrency {
  currency: string | null;
}

export const csvNamed = (name: string): Download => ({
  type: `${CSV}; charset=utf-8`,
  name: `${name}.csv`,
});

export function csvFile<Row extends InCurrency>(
  title: string,
  columns: CsvColumns<Row>,
  units: CsvUnits,
  rows: Row[],
): StreamableFile {
  return attachment(csvOf(columns, units, rows, true), csvNamed(title));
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

export async function* csvParts<Row extends InCurrency>(
  columns: CsvColumns<Row>,
  units: CsvUnits,
  list: (query: PageQuery) => Promise<Page<Row>>,
): AsyncGenerator<string, void> {
  let isFirst = true;
  for await (const rows of pagesOf(list)) {
    yield csvOf(columns, units, rows, isFirst);
    isFirst = false;
  }
}

function csvOf<Row extends InCurrency>(
  { columns, amounts, times = [] }: CsvColumns<Row>,
  { timeZone, findCurrency }: CsvUnits,
  rows: Row[],
  isFirst: boolean,
): string {
  const formatTime = timeFormatIn(timeZone);
  const cellsOf = (row: Row) => {
    const decimals = row.currency === null ? undefined : findCurrency(row.currency)?.decimals;
    return [
      ...columns.map((column) => {
        const cell = row[column];
        if (typeof cell !== 'string') return cell;
        return escapeFormula(times.includes(column) ? formatTime(cell) : cell);
      }),
      ...amounts.map((column) => decimalCell(row[column], decimals)),
    ];
  };
  const header = [...columns, ...amounts.map((column) => `${column}Decimal`)];
  return stringify([...(isFirst ? [header] : []), ...rows.map(cellsOf)], {
    // Without the mark, Excel reads UTF-8 as the local code page.
    bom: isFirst,
    record_delimiter: 'windows',
    // A spreadsheet may split on any of these, depending on its locale.
    quoted_match: /[;\t\r\n]/,
    cast: { boolean: String },
  });
}

/**
 * Text that begins with an apostrophe gets another, so that removing the first always gives the text back.
 * The library's own option would also turn -500 into text.
 */
const escapeFormula = (cell: string): string =>
  /^(\s*[=+\-@＝＋－＠]|['\t\r])/.test(cell) ? `'${cell}` : cell;

/** A sum that is too large for a number arrives as text. */
function decimalCell(amount: unknown, decimals: number | undefined): string | null {
  const digits = String(amount);
  return decimals !== undefined && /^-?\d+$/.test(digits)
    ? toDecimal(BigInt(digits), decimals)
    : null;
}
