import { Injectable } from '@nestjs/common';
import { Database, type Transaction } from '../../platform/database/database';
import { UnreadableValue } from '../../platform/database/faults';
import { Queues } from '../../platform/queues';
import { Refusal } from '../../platform/refusal';

/** A report holds a connection for long, so an operator's run in turn and leave the pool to play. */
@Injectable()
export class ReportQueue extends Queues {
  constructor(private readonly database: Database) {
    super();
  }

  snapshot<T>(operatorId: string, work: (tx: Transaction) => Promise<T>): Promise<T> {
    return this.run(operatorId, () => this.database.snapshot(work)).catch((error: unknown) => {
      if (!(error instanceof UnreadableValue)) throw error;
      throw new Refusal('invalid_request', `Ask for another period: in this one ${error.message}.`);
    });
  }
}
