import type { Database } from '../../platform/database/database';
import type { Sql } from '../../platform/database/sql';
import { Turns } from '../../platform/turns';

/**
 * Writes down how an operator's debits stand, a few at a time. When a wallet stalls or recovers,
 * hundreds end together, and all at once they would crowd other operators out of the pool.
 */
export class Clerk {
  private readonly turns = new Turns({ each: 4, maxWaiting: 1024, maxWaitMs: 10_000 });

  constructor(private readonly database: Database) {}

  write<Row>(operatorId: string, statement: Sql<Row>): Promise<Row[]> {
    return this.turns.run(operatorId, () => this.database.byKey(statement));
  }
}
