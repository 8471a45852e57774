import { Injectable } from '@nestjs/common';
import { Database, type Transaction } from '../../platform/database/database';
import { Queues } from '../../platform/queues';

/** A report holds a connection for long, so an operator's run in turn and leave the pool to play. */
@Injectable()
export class ReportQueue extends Queues {
  constructor(private readonly database: Database) {
    super();
  }

  snapshot<T>(operatorId: string, work: (tx: Transaction) => Promise<T>): Promise<T> {
    return this.run(operatorId, () => this.database.snapshot(work));
  }
}
