import { Batcher } from './batcher';
import type { Database } from './database';
import { type ColumnTypes, RowSet } from './row-set';
import { type Sql, sql } from './sql';

interface Question {
  lookup: { statementFor(operatorId: string, keys: never[]): Sql<{ ordinal: number }> };
  key: object;
}

const batchers = new WeakMap<Database, Batcher<Question, unknown>>();

/** Look-ups of every kind that are waiting together share one round trip, a statement for each kind. */
function batcherFor(database: Database): Batcher<Question, unknown> {
  const batcher =
    batchers.get(database) ??
    new Batcher<Question, unknown>(database, async (questions, operatorId) => {
      const kinds = [...new Set(questions.map(({ lookup }) => lookup))];
      const groups = kinds.map((kind) => ({
        kind,
        asked: questions.filter(({ lookup }) => lookup === kind),
      }));
      const results = await database.byKeyAll(
        groups.map(({ kind, asked }) =>
          kind.statementFor(
            operatorId,
            asked.map(({ key }) => key as never),
          ),
        ),
      );
      const answers = new Map<Question | undefined, unknown>();
      groups.forEach(({ asked }, index) => {
        for (const row of results[index] ?? []) answers.set(asked[row.ordinal], row);
      });
      return questions.map((question) => answers.get(question) ?? null);
    });
  batchers.set(database, batcher);
  return batcher;
}

/** A read of at most one row, which concurrent requests make together. */
export class Lookup<Key extends object, Row> {
  private readonly batcher: Batcher<Question, unknown>;
  private readonly keys: RowSet<Key>;

  /** `query` finds the row for one key, whose fields it reads as columns of `asked`. */
  constructor(
    database: Database,
    keyTypes: NoInfer<ColumnTypes<Key>>,
    private readonly query: Sql<Row> | ((operatorId: string) => Sql<Row>),
  ) {
    this.batcher = batcherFor(database);
    this.keys = new RowSet<Key>(keyTypes);
  }

  /** `operatorId` is empty for a credential, whose operator is not yet known. */
  find(operatorId: string, key: Key): Promise<Row | null> {
    return this.batcher.add(operatorId, { lookup: this, key }) as Promise<Row | null>;
  }

  statementFor(operatorId: string, keys: Key[]): Sql<{ ordinal: number }> {
    const query = typeof this.query === 'function' ? this.query(operatorId) : this.query;
    return sql`SELECT asked.ordinal, found.*
               FROM ${this.keys.numbered(keys)} asked, LATERAL (${query} LIMIT 1) found`;
  }
}
