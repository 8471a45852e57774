import { snakeCase, type Sql, sql, verbatim } from './sql';

/** `hex` is a `bytea` that the program holds as hex text. */
type ColumnType = 'text' | 'uuid' | 'int' | 'int[]' | 'bigint' | 'boolean' | 'timestamptz' | 'hex';

export type ColumnTypes<Row> = Partial<Record<keyof Row & string, ColumnType>>;

/** Sends any number of objects as one parameter, so that a statement serves a whole batch. */
export class RowSet<Row extends object> {
  private readonly fields: string[];
  private readonly columns: Sql;
  private readonly selection: Sql;
  private readonly definition: Sql;

  constructor(types: ColumnTypes<Row>) {
    const entries = Object.entries(types) as [string, ColumnType][];
    const list = (write: (field: string, type: ColumnType) => string) =>
      verbatim(entries.map(([field, type]) => write(field, type)).join(', '));
    this.fields = Object.keys(types);
    this.columns = list(snakeCase);
    this.definition = list((field, type) => `"${field}" ${type === 'hex' ? 'text' : type}`);
    this.selection = list((field, type) => {
      const value = type === 'hex' ? `decode("${field}", 'hex')` : `"${field}"`;
      return `${value} AS ${snakeCase(field)}`;
    });
  }

  /** A subquery whose columns are the fields in snake case. */
  of(rows: readonly Row[]): Sql {
    return sql`(SELECT ${this.selection} FROM ${this.source(rows)})`;
  }

  /** The same with the column `ordinality`, which counts the rows from 1. */
  numbered(rows: readonly Row[]): Sql {
    return sql`(SELECT ${this.selection}, ordinality
                FROM ROWS FROM (${this.source(rows)}) WITH ORDINALITY)`;
  }

  insertInto(table: string, rows: readonly Row[]): Sql {
    return sql`INSERT INTO ${verbatim(table)} (${this.columns}) ${this.of(rows)}`;
  }

  private source(rows: readonly Row[]): Sql {
    return sql`json_to_recordset(${JSON.stringify(rows, this.fields)}) AS (${this.definition})`;
  }
}

/** Rows are always locked in this order, so that two servers do not deadlock. */
export const sortedBy = <Row>(rows: readonly Row[], key: (row: Row) => string): Row[] =>
  rows.toSorted((a, b) => Number(key(a) > key(b)) - Number(key(a) < key(b)));
