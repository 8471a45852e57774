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
  /** The program holds the value, and not its text. */
  json: ['json[]', '?'],
  jsonb: ['jsonb[]', '?'],
} as const;

/** It is total, so that a field cannot be left unstored. */
export type ColumnTypes<Row> = Record<keyof Row & string, keyof typeof TYPES>;

/** Sends any number of objects as one array a column, so that one statement serves a whole batch. */
export class RowSet<Row extends object> {
  /** The names of the fields in snake case. */
  readonly columns: Sql;
  private readonly readers: ((row: Row) => unknown)[];
  /** The text around the columns' parameters. */
  private readonly parts: string[];

  constructor(types: ColumnTypes<Row>) {
    const entries = Object.entries<keyof typeof TYPES>(types);
    const selected = entries.map(([field, type]) => {
      const [sentAs, read] = TYPES[type];
      return `${read.replace('?', `unnest(?::${sentAs})`)} AS ${snakeCase(field)}`;
    });
    this.readers = entries.map(([name, type]) => {
      const field = name as keyof Row;
      if (!type.startsWith('json')) return (row) => row[field];
      return (row) => (row[field] === null ? null : JSON.stringify(row[field]));
    });
    this.columns = verbatim(Object.keys(types).map(snakeCase).join(', '));
    this.parts = selected.join(', ').split('?');
  }

  /** A subquery whose columns are the fields in snake case. */
  select(rows: readonly Row[]): Sql {
    return sql`(SELECT ${this.selection(rows)})`;
  }

  /** The same with the column `ordinal`, which counts the rows from 0. */
  numbered(rows: readonly Row[]): Sql {
    const ordinals = rows.map((_, ordinal) => ordinal);
    return sql`(SELECT ${this.selection(rows)}, unnest(${ordinals}::int[]) AS ordinal)`;
  }

  /** The operator is given as a constant, so that a sharded database can route it. */
  insertFor(operatorId: string, table: string, rows: readonly Row[]): Sql {
    return sql`INSERT INTO ${verbatim(table)} (operator_id, ${this.columns}) SELECT ${operatorId}, ${this.selection(rows)}`;
  }

  private selection(rows: readonly Row[]): Sql {
    const columns = this.readers.map((read) => arrayLiteral(rows.map(read)));
    return new Sql(this.parts, columns);
  }
}

/** Rows are always locked in this order, so that two servers do not deadlock. */
export const sortedBy = <Row>(rows: readonly Row[], key: (row: Row) => string): Row[] =>
  rows.toSorted((a, b) => Number(key(a) > key(b)) - Number(key(a) < key(b)));
