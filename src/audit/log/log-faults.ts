import { Injectable } from '@nestjs/common';
import { recordChange } from '../../access/changes';
import { Database } from '../../platform/database/database';
import { NOW, sql } from '../../platform/database/sql';
import { found } from '../../platform/refusal';

export interface Fault {
  operatorId: string;
  /** Null when the whole log has stopped. */
  roundId: string | null;
  detail: string;
}

const IS_UNACKNOWLEDGED = sql`fault IS NOT NULL AND acknowledged_at IS NULL`;

/** Logs that the sealer will not extend, and rounds that it has refused, across all operators. */
export const LOG_FAULTS = sql<Fault>`
  SELECT operator_id, NULL AS round_id, detail FROM log_faults
  UNION ALL SELECT operator_id, round_id, fault FROM seal_queue WHERE ${IS_UNACKNOWLEDGED}`;

/** Only the command line acknowledges: an operator's key must not be able to silence the alarm. */
@Injectable()
export class LogFaults {
  constructor(private readonly database: Database) {}

  list(): Promise<Fault[]> {
    return this.database.rows(sql<Fault>`${LOG_FAULTS} ORDER BY 1, 2 LIMIT 10000`);
  }

  /** The round stays out of the log, and its replay and the reconciliation go on saying so. */
  acknowledge(roundId: string, reason: string): Promise<Fault> {
    return this.database.transaction(async (tx) => {
      const [row] = await tx.rows(sql<Fault>`
        UPDATE seal_queue SET acknowledged_at = ${NOW} WHERE round_id = ${roundId} AND ${IS_UNACKNOWLEDGED}
        RETURNING operator_id, round_id, fault AS detail`);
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
