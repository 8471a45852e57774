import type { Database } from '../../platform/database/database';
import type { Sql } from '../../platform/database/sql';
import { Queues } from '../../platform/queues';

const LANES = 4;

/**
 * Writes down how an operator's calls stand, a few at a time. When a wallet stalls or recovers,
 * hundreds end together, and all at once they would crowd other operators out of the pool.
 */
export class Clerk {
  private readonly lanes = new Queues();
  private turn = 0;

  constructor(private readonly database: Database) {}

  write<Row>(operatorId: string, statement: Sql<Row>): Promise<Row[]> {
    this.turn = (this.turn + 1) % LANES;
    return this.lanes.run(`${operatorId}/${this.turn}`, () => this.database.atOnce(statement));
  }
}
