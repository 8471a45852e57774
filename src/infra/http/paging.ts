import type { Type } from '@nestjs/common';
import { invalidField, type Time } from '../common';
import { type Reader, type Sql, sql, verbatim } from '../db';
import { bound, integer, type Kind, list, matching, object, time, timeZone } from '../validation';
import { In, optional, orNull, Out } from './fields';

export const DEFAULT_LIMIT = 50;
const cursor = matching(/^[\w-]{1,400}$/, 'a nextCursor from this list', 'WyIyMDI3LTAxIl0');

export interface PageRequest {
  limit?: number;
  cursor?: string;
}

/** Adds paging to a query's own filters. */
export function Paged<Filter extends object>(filter: Type<Filter>): Type<Filter & PageRequest> {
  class Query extends (filter as Type<object>) {
    @In(
      integer(1, 200, DEFAULT_LIMIT),
      `The most items on a page. The default is ${DEFAULT_LIMIT}.`,
      optional,
    )
    limit?: number;

    @In(cursor, 'The `nextCursor` of the previous page.', optional) cursor?: string;
  }
  return Query as Type<Filter & PageRequest>;
}

export class PageQuery extends Paged<object>(Object) {}

export class PeriodQuery {
  @In(
    bound,
    'The start of the period. A date, or a time without an offset, is read in `timeZone`.',
    optional,
  )
  from?: Time;
  @In(bound, 'The end of the period, which is not included.', optional) to?: Time;
  @In(
    timeZone,
    'The time zone of dates, and of the times in a CSV file. The default is UTC.',
    optional,
  )
  timeZone?: string;
}

export interface Period {
  from?: Time | null;
  to?: Time | null;
}

/** Periods that do not overlap. */
export type Spans = Iterable<Period> | AsyncIterable<Period>;

export function checkOrder({ from, to }: Period): void {
  if (from && to && from > to) throw invalidField('from', 'must not be after to');
}

export function within(column: string, { from, to }: Period): Sql {
  checkOrder({ from, to });
  return sql`${verbatim(column)} >= ${from ?? '-infinity'} AND ${verbatim(column)} < ${to ?? 'infinity'}`;
}

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

export function PageOf<Item extends object>(item: Type<Item>): Type<Page<Item>> {
  class ItemPage {
    @Out(list(object(item)), 'Newest first.') items!: Item[];
    @Out(cursor, 'Send this as `cursor` to get the next page. Null on the last page.', orNull)
    nextCursor!: string | null;
  }
  return ItemPage;
}

type Position = [at: Time, tieBreak: string | number];

/** Pages newest first by a time and a tie-break, so that a page costs the same at any depth. */
export class Keyset {
  protected readonly limit: number;
  protected readonly after: Position | undefined;

  constructor(query: PageQuery, tieBreak: Kind) {
    this.limit = query.limit ?? DEFAULT_LIMIT;
    this.after = query.cursor === undefined ? undefined : decode(query.cursor, tieBreak);
  }

  /** How many rows to read: one more than the page, to know whether another page follows. */
  get size(): number {
    return this.limit + 1;
  }

  /** No row of the page is later than this. */
  get latest(): Time {
    return this.after?.[0] ?? 'infinity';
  }

  /** Reads one span after another, until there are enough rows. The newest span must come first. */
  async collect<Row>(spans: Spans, read: (span: Period) => Promise<Row[]>): Promise<Row[]> {
    const rows: Row[] = [];
    for await (const span of spans) {
      rows.push(...(await read(span)));
      if (rows.length >= this.size) break;
    }
    return rows;
  }

  /**
   * Ends a WHERE clause. The time has a bound of its own, with the same `<` as the end of a period.
   * PostgreSQL 18 would otherwise begin its scan at the period's end, and read all earlier pages again.
   */
  window(at: string, tieBreak: string): Sql {
    const past = this.after
      ? sql`AND ${verbatim(at)} < ${this.latest}::timestamptz + interval '1 microsecond'
            AND (${verbatim(`${at}, ${tieBreak}`)}) < (${this.after[0]}, ${this.after[1]})`
      : sql``;
    return sql`${past} ORDER BY ${verbatim(`${at} DESC, ${tieBreak} DESC`)} LIMIT ${this.size}`;
  }

  page<Row>(rows: Row[], positionOf: (row: Row) => Position): Page<Row> {
    const items = rows.slice(0, this.limit);
    const last = rows.length > this.limit ? items.at(-1) : undefined;
    const position = last === undefined ? null : JSON.stringify(positionOf(last));
    return { items, nextCursor: position && Buffer.from(position).toString('base64url') };
  }
}

/**
 * Makes Postgres read a page in the order of an index. Postgres plans for an average player or table, and would
 * otherwise read and sort a whole long history for each page. Do not use this to find a few rows by their id.
 */
export const inIndexOrder = (reader: Reader): Reader => ({
  rows: <Row>(statements: Sql<Row> | Sql<Row>[]) =>
    reader.rows([sql<Row>`SET LOCAL enable_sort = off`, statements].flat()),
});

const NO_TIME = '1970-01-01T00:00:00.000Z';

/** The same for rows that have no time, by the number that each was given as it was made. */
export class NumberKeyset extends Keyset {
  constructor(query: PageQuery) {
    super(query, integer(1, Number.MAX_SAFE_INTEGER));
  }

  override window(column: string): Sql {
    const number = verbatim(column);
    return sql`AND ${number} >= 1 AND ${number} < ${this.after?.[1] ?? Number.MAX_SAFE_INTEGER} ORDER BY ${number} DESC LIMIT ${this.size}`;
  }

  pageBy<Row>(rows: Row[], numberOf: (row: Row) => number): Page<Row> {
    return this.page(rows, (row) => [NO_TIME, numberOf(row)]);
  }
}

export const mapPage = <Row, Item>(page: Page<Row>, view: (row: Row) => Item): Page<Item> => ({
  items: page.items.map(view),
  nextCursor: page.nextCursor,
});

function decode(text: string, tieBreak: Kind): Position {
  try {
    const [at, tie] = JSON.parse(Buffer.from(text, 'base64url').toString()) as Position;
    if (time.holds(at) && tieBreak.holds(tie)) return [time.normalize?.(at as never) as Time, tie];
  } catch {
    // Refused below, like any other text that is no cursor.
  }
  throw invalidField('cursor', `must be ${cursor.expected}`);
}
