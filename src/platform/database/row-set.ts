import { arrayLiteral, snakeCase, Sql, sql, verbatim } from './sql';

/** For each type: how a column of it is sent, and how a value is read back out of that. */
const TYPES = {
  text: ['text[]', '?'],
  uuid: ['uuid[]', '?'],
  int: ['int[]', '?'],
  bigint: ['bigint[]', '?'],
  boolean: ['boolean[]', '?'],
  timestamptz: ['timestamptz[]', '?'],
  /** A `bytea` that the program holds as hex. */
  hex: ['text[]', "decode(?, 'hex')"],
  'int[]': ['text[]', "string_to_array(?, ',')::int[]"],
} as const;

export type ColumnTypes<Row> = Partial<Record<keyof Row & string, keyof typeof TYPES>>;

/** Sends any number of objects as one array a column, so that one statement serves a whole batch. */
export class RowSet<Row extends object> {
  private readonly fields: (keyof Row)[];
  private readonly columns: Sql;
  /** The text around the columns' parameters. */
  private readonly parts: string[];

  constructor(types: ColumnTypes<Row>) {
    const entries = Object.entries(types) as [string, keyof typeof TYPES][];
    const selected = entries.map(([field, type]) => {
      const [sentAs, read] = TYPES[type];
      return `${read.replace('?', `unnest(?::${sentAs})`)} AS ${snakeCase(field)}`;
    });
    this.fields = Object.keys(types) as (keyof Row)[];
    this.columns = verbatim(Object.keys(types).map(snakeCase).join(', '));
    this.parts = selected.join(', ').split('?');
  }

  /** A subquery whose columns are the fields in snake case. */
  of(rows: readonly Row[]): Sql {
    return sql`(SELECT ${this.selection(rows)})`;
  }

  /** The same with the column `ordinal`, which counts the rows from 0. */
  numbered(rows: readonly Row[]): Sql {
    const ordinals = rows.map((_, ordinal) => ordinal);
    return sql`(SELECT ${this.selection(rows)}, unnest(${ordinals}::int[]) AS ordinal)`;
  }

  insertInto(table: string, rows: readonly Row[]): Sql {
    return sql`INSERT INTO ${verbatim(table)} (${this.columns}) ${this.of(rows)}`;
  }

  private selection(rows: readonly Row[]): Sql {
    const columns = this.fields.map((field) => arrayLiteral(rows.map((row) => row[field])));
    return new Sql(this.parts, columns);
  }
}

/** Rows are always locked in this order, so that two servers do not deadlock. */
export const sortedBy = <Row>(rows: readonly Row[], key: (row: Row) => string): Row[] =>
  rows.toSorted((a, b) => Number(key(a) > key(b)) - Number(key(a) < key(b)));
