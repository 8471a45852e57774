import { hash } from 'node:crypto';
import type { Connection, FieldDef, Submittable } from 'pg';
import { RowReader } from './row-reader';
import { arrayLiteral, Shape, type Sql } from './sql';

export interface Step {
  statement: Sql;
  /** Keep it prepared on the connection. */
  prepare: boolean;
}

interface Statement {
  /** Empty unless it is to stay prepared. */
  name: string;
  text: string;
  values: (string | null)[];
  reader?: RowReader;
  wasClosed?: boolean;
}

interface Prepared {
  reader?: RowReader;
  runs: number;
}

/** For each connection, the statements prepared on it, and how to read their rows. */
const preparedOn = new WeakMap<Connection, Map<string, Prepared>>();
const SHAPES = new Shape();

/** A prepared statement is named after its text, so that behind a pooler a name can be missing but never wrong. */
function toStatement({ statement, prepare }: Step): Statement {
  const values: unknown[] = [];
  if (!prepare)
    return { name: '', text: statement.render(values), values: values.map(asParameter) };
  const shape = statement.collect(values, SHAPES);
  if (!shape.rendered) {
    const text = statement.render([]);
    shape.rendered = { name: hash('sha1', text), text };
  }
  return { name: shape.rendered.name, text: shape.rendered.text, values: values.map(asParameter) };
}

/** A plan suits the tables as they were, and young ones grow fast. So it is made anew whenever its runs have doubled. */
const isWornOut = ({ runs }: Prepared) => runs >= 32 && (runs & (runs - 1)) === 0;

/**
 * Statements sent in one write and closed by one Sync, so that they cost a single round trip.
 * Postgres skips all that follow one that fails. `pg` itself syncs after each.
 */
export class Pipeline implements Submittable {
  /** Each statement's rows. */
  readonly results: Promise<unknown[][]>;

  private readonly statements: Statement[];
  private readonly finished: unknown[][] = [];
  private rows: unknown[] = [];
  private prepared = new Map<string, Prepared>();
  private resolve!: (results: unknown[][]) => void;
  private reject!: (error: unknown) => void;

  /** With `answersEarly`, Postgres shows that it is there before it runs the rest. */
  constructor(
    steps: readonly Step[],
    private readonly answersEarly = false,
  ) {
    this.statements = steps.map(toStatement);
    this.results = new Promise((resolve, reject) => {
      this.resolve = resolve;
      this.reject = reject;
    });
  }

  submit(connection: Connection): void {
    this.prepared = preparedOn.get(connection) ?? this.prepared;
    preparedOn.set(connection, this.prepared);
    connection.stream.cork();
    for (const statement of this.statements) {
      const { name, text, values } = statement;
      const known = this.prepared.get(name);
      statement.reader = known?.reader;
      if (known) known.runs += 1;
      if (!known || isWornOut(known)) {
        // An earlier pipeline may have parsed it before failing.
        if (name) connection.close({ type: 'S', name }, true);
        statement.wasClosed = true;
        connection.parse({ name, text, types: [] }, true);
        connection.describe({ type: 'S', name }, true);
      }
      connection.bind({ statement: name, values }, true);
      connection.execute({}, true);
      if (this.answersEarly && statement === this.statements[0]) connection.flush();
    }
    connection.sync();
    connection.stream.uncork();
  }

  handleRowDescription({ fields }: { fields: FieldDef[] }): void {
    this.running.reader = new RowReader(fields);
  }

  handleDataRow({ fields }: { fields: (string | null)[] }): void {
    try {
      this.rows.push(this.running.reader?.read(fields));
    } catch (error) {
      this.reject(error);
    }
  }

  handleCommandComplete(): void {
    this.finished.push(this.rows);
    this.rows = [];
  }

  /** A rollback does not bring back a closed statement, whose new parse may be what failed. */
  handleError(error: Error): void {
    for (const { name, wasClosed } of this.statements) if (wasClosed) this.prepared.delete(name);
    this.reject(error);
  }

  /** The commit has reached the disk only when Postgres sends this message. */
  handleReadyForQuery(): void {
    for (const { name, reader } of this.statements)
      if (name && !this.prepared.has(name)) this.prepared.set(name, { reader, runs: 1 });
    this.resolve(this.finished);
  }

  private get running(): Statement {
    return this.statements[this.finished.length] as Statement;
  }
}

function asParameter(value: unknown): string | null {
  if (value === null || typeof value === 'string') return value;
  return Array.isArray(value) ? arrayLiteral(value) : JSON.stringify(value);
}
