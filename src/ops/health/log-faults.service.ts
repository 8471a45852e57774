import { Injectable } from '@nestjs/common';
import { found } from '../../infra/common';
import { Database, queued, sql } from '../../infra/db';
import { acknowledgeRefusal, type LogFaultRow, logFaults } from '../../log';
import { byHost, type ChangeDetails, ChangesService } from '../../operators';

/** Only the command line can acknowledge a fault, because an operator's key must not be able to silence the alarm. */
@Injectable()
export class LogFaultsService {
  constructor(
    private readonly database: Database,
    private readonly changes: ChangesService,
  ) {}

  list(): Promise<LogFaultRow[]> {
    return this.database.rows(
      sql<LogFaultRow>`SELECT * FROM (${logFaults(sql`true`)}) faults ORDER BY 1, 2 LIMIT 10000`,
    );
  }

  /** The round or entry stays out of the log. A round's replay and the reconciliation still report that. */
  acknowledge(id: string, reason: string): Promise<{ isRound: boolean }> {
    return this.database.transaction(queued(), async (tx) => {
      const [round] = await tx.rows(acknowledgeRefusal('rounds', id));
      const { operatorId, detail: fault } = found(
        round ?? (await tx.rows(acknowledgeRefusal('books', id)))[0],
        `refusal of a round or entry ${id} that is yet to be acknowledged`,
      );
      const change: Omit<ChangeDetails, 'action'> = round
        ? { subject: 'round', subjectId: id, after: { fault } }
        : { subject: 'operator', subjectId: operatorId, after: { fault, entryId: id } };
      const author = byHost(operatorId);
      await this.changes.record(tx, author, { ...change, action: 'acknowledged', reason });
      return { isRound: round !== undefined };
    });
  }
}
