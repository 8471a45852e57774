import { Injectable } from '@nestjs/common';
import { found } from '../../infra/common';
import { Database, queued } from '../../infra/db';
import { type LogFaultRow, LogFaultsRepository } from '../../log';
import { ChangesService } from '../../operators';

/** Only the command line acknowledges: an operator's key must not be able to silence the alarm. */
@Injectable()
export class LogFaultsService {
  constructor(
    private readonly database: Database,
    private readonly faults: LogFaultsRepository,
    private readonly changes: ChangesService,
  ) {}

  list(): Promise<LogFaultRow[]> {
    return this.faults.findAll(this.database);
  }

  /** It stays out of the log. A round's replay and the reconciliation go on saying so. */
  acknowledge(id: string, reason: string) {
    return this.database.transaction(queued(), async (tx) => {
      const row = await this.faults.acknowledge(tx, id);
      const fault = found(row, `refusal of a round or entry ${id} that is yet to be acknowledged`);
      await this.changes.record(
        tx,
        { operatorId: fault.operatorId, keyId: null },
        {
          subject: fault.isRound ? 'round' : 'operator',
          subjectId: fault.isRound ? id : fault.operatorId,
          action: 'acknowledged',
          reason,
          after: { fault: fault.detail, ...(!fault.isRound && { entryId: id }) },
        },
      );
      return fault;
    });
  }
}
