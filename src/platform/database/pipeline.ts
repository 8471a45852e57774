import { hash } from 'node:crypto';
import type { Connection, FieldDef, Submittable } from 'pg';
import { rowParserFor } from './column-types';
import { camelCase, type Sql } from './sql';

type Row = Record<string, unknown>;

const preparedOn = new WeakMap<Connection, Set<string>>();
const namesByText = new Map<string, string>();

/** Named after its text, so that behind a pooler a name can be missing but never wrong. */
function nameOf(text: string): string {
  const name = namesByText.get(text) ?? hash('sha1', text);
  namesByText.set(text, name);
  return name;
}

/**
 * Statements sent in one write and closed by one Sync. Outside a transaction Postgres runs them
 * as one, all or nothing, at the cost of a single round trip. `pg` itself syncs after each.
 */
export class Pipeline implements Submittable {
  /** Each statement's rows, with fields in camel case. */
  readonly results: Promise<Row[][]>;

  private readonly statements: { name: string; text: string; values: (string | null)[] }[];
  private readonly finished: Row[][] = [];
  private rows: Row[] = [];
  private columns: { field: string; parse: (text: string) => unknown }[] = [];
  private prepared = new Set<string>();
  private resolve!: (results: Row[][]) => void;
  private reject!: (error: unknown) => void;

  constructor(statements: readonly Sql[], prepare: boolean) {
    this.statements = statements.map((statement) => {
      const values: unknown[] = [];
      const text = statement.render(values);
      return { name: prepare ? nameOf(text) : '', text, values: values.map(asParameter) };
    });
    this.results = new Promise((resolve, reject) => {
      this.resolve = resolve;
      this.reject = reject;
    });
  }

  submit(connection: Connection): void {
    this.prepared = preparedOn.get(connection) ?? this.prepared;
    preparedOn.set(connection, this.prepared);
    connection.stream.cork();
    for (const { name, text, values } of this.statements) {
      if (!this.prepared.has(name)) {
        // An earlier pipeline may have parsed it before failing.
        if (name) connection.close({ type: 'S', name }, true);
        connection.parse({ name, text, types: [] }, true);
      }
      connection.bind({ statement: name, values }, true);
      connection.describe({ type: 'P' }, true);
      connection.execute({}, true);
    }
    connection.sync();
    connection.stream.uncork();
  }

  handleRowDescription({ fields }: { fields: FieldDef[] }): void {
    this.columns = fields.map(({ name, dataTypeID }) => ({
      field: camelCase(name),
      parse: rowParserFor(dataTypeID),
    }));
  }

  handleDataRow({ fields }: { fields: (string | null)[] }): void {
    const row: Row = {};
    try {
      this.columns.forEach(({ field, parse }, index) => {
        const text = fields[index] ?? null;
        row[field] = text === null ? null : parse(text);
      });
    } catch (error) {
      this.reject(error);
    }
    this.rows.push(row);
  }

  handleCommandComplete(): void {
    this.finished.push(this.rows);
    this.rows = [];
  }

  handleError(error: Error): void {
    this.reject(error);
  }

  /** Only now has the commit reached the disk. */
  handleReadyForQuery(): void {
    for (const { name } of this.statements) if (name) this.prepared.add(name);
    this.resolve(this.finished);
  }
}

function asParameter(value: unknown): string | null {
  if (value === null || typeof value === 'string') return value;
  if (!Array.isArray(value)) return JSON.stringify(value);
  return `{${value.map((item) => `"${String(item).replace(/["\\]/g, '\\$&')}"`).join(',')}}`;
}
