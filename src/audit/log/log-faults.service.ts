import { Injectable } from '@nestjs/common';
import { recordChange } from '../../access/changes';
import { Database } from '../../platform/database/database';
import { found } from '../../platform/refusal';
import { type Fault, LogRepository } from './log.repository';

/** Only the command line acknowledges: an operator's key must not be able to silence the alarm. */
@Injectable()
export class LogFaultsService {
  constructor(
    private readonly database: Database,
    private readonly log: LogRepository,
  ) {}

  list(): Promise<Fault[]> {
    return this.log.faults(this.database);
  }

  /** The round stays out of the log, and its replay and the reconciliation go on saying so. */
  acknowledge(roundId: string, reason: string): Promise<Fault> {
    return this.database.transaction(async (tx) => {
      const row = await this.log.acknowledge(tx, roundId);
      const fault = found(row, `refusal of round ${roundId} that is yet to be acknowledged`);
      await recordChange(
        tx,
        { operatorId: fault.operatorId, keyId: null },
        {
          subject: 'round',
          subjectId: roundId,
          action: 'acknowledged',
          reason,
          after: { fault: fault.detail },
        },
      );
      return fault;
    });
  }
}
