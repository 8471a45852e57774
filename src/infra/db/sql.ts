import { groupBy } from '../common';

/** A statement or a part of one. Values stay apart from the text, so they can never become SQL. */
export class Sql<Row = unknown> {
  /** Only carries the type of the rows. */
  declare readonly row: Row;

  constructor(
    private readonly parts: readonly string[],
    private readonly holes: readonly unknown[] = [],
  ) {}

  /** Adds the statement's values to `values`, and gives the shape that follows `before`. */
  collect(values: unknown[], before: Shape): Shape {
    const { parts, holes } = this;
    let shape = before.followedBy(parts.length === 1 ? parts[0] : parts);
    for (const hole of holes) {
      if (hole === undefined) throw new TypeError(`an undefined value in "${parts.join('…')}"`);
      if (hole instanceof Sql) shape = hole.collect(values, shape);
      else {
        values.push(hole);
        shape = shape.followedBy(null);
      }
    }
    return shape;
  }

  /** The text with numbered placeholders. Their values are added to `values`. */
  render(values: unknown[]): string {
    let text = this.parts[0] ?? '';
    this.holes.forEach((hole, index) => {
      if (hole === undefined)
        throw new TypeError(`an undefined value follows "${text.slice(-60)}"`);
      text += hole instanceof Sql ? hole.render(values) : `$${values.push(hole)}`;
      text += this.parts[index + 1] ?? '';
    });
    return text;
  }
}

/**
 * Statements that are built from the same templates, in the same way, have the same text. Walking this tree
 * finds that text without building it again.
 */
export class Shape {
  rendered: { name: string; text: string } | undefined;
  private readonly next = new Map<unknown, Shape>();

  followedBy(template: unknown): Shape {
    let shape = this.next.get(template);
    if (!shape) this.next.set(template, (shape = new Shape()));
    return shape;
  }
}

export const sql = <Row = unknown>(parts: TemplateStringsArray, ...holes: unknown[]): Sql<Row> =>
  new Sql<Row>(parts, holes);

/** Text written in this code base, never a user's. */
export const verbatim = (text: string): Sql => new Sql([text]);

/** Joins the conditions that are present. */
export function allOf(...conditions: (Sql | false | '' | null | undefined)[]): Sql {
  const present = conditions.filter((condition) => condition instanceof Sql);
  return present.reduce((all, condition) => sql`${all} AND ${condition}`, sql`true`);
}

/** The database's clock, which all servers share, to the millisecond. */
export const NOW = sql`date_trunc('milliseconds', clock_timestamp())`;

/** The same as the transaction began. Citus takes no other clock in an UPDATE, nor this in a CASE or COALESCE. */
export const BEGAN = sql`date_trunc('milliseconds', now())`;

export const ago = (seconds: number): Sql => sql`now() - ${seconds} * interval '1 second'`;

/** By way of UTC, since Citus refuses an UPDATE whose sums could depend on a time zone. */
export const plusSeconds = (time: Sql, seconds: unknown): Sql =>
  sql`((${time} AT TIME ZONE 'UTC' + ${seconds} * interval '1 second') AT TIME ZONE 'UTC')`;

export interface Owned {
  operatorId: string;
}

/**
 * A statement names one operator, so that a sharded database can send it to one worker. They come
 * in one order, so that two servers do not deadlock.
 */
export function perOperator<Item extends Owned, Made>(
  items: readonly Item[],
  statementFor: (operatorId: string, own: Item[]) => Made,
): Made[] {
  const groups = groupBy(items, ({ operatorId }) => operatorId);
  return [...groups.keys()].sort().map((id) => statementFor(id, groups.get(id) as Item[]));
}

/** A `timestamptz` as the API writes it, for use inside JSON. */
export const asTime = (column: string): Sql =>
  verbatim(`to_char(${column} AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`);

/** Runs an UPDATE, and fails its transaction as a conflict unless it changed `count` rows. */
export const changingExactly = (count: number, update: Sql): Sql =>
  sql`WITH changed AS (${update} RETURNING 1)
      SELECT require_unchanged(count(*) = ${count}) FROM changed`;

/** A Postgres array as a parameter. */
export const arrayLiteral = (items: readonly unknown[]): string =>
  `{${items.map(arrayItem).join()}}`;

const NEEDS_ESCAPE = /["\\]/;

function arrayItem(item: unknown): string | number | boolean {
  if (item === null || item === undefined) return 'NULL';
  if (typeof item === 'number' || typeof item === 'boolean') return item;
  const text = item as string;
  return `"${NEEDS_ESCAPE.test(text) ? text.replace(/["\\]/g, '\\$&') : text}"`;
}

export const snakeCase = (name: string): string =>
  name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

export const camelCase = (name: string): string =>
  name.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
