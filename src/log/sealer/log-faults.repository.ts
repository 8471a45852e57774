import { Injectable } from '@nestjs/common';
import { LOG_NAMES } from '../../evidence';
import { BEGAN, type Reader, type Sql, sql } from '../../infra/db';
import { TABLES_OF } from '../logs';

export interface LogFaultRow {
  operatorId: string;
  /** Of a round or an entry of the books. Null when the logs have stopped. */
  id: string | null;
  detail: string;
}

const IS_UNACKNOWLEDGED = sql`refusal IS NOT NULL AND acknowledged_at IS NULL`;

/** Logs that the sealer will not extend, and what it has refused. */
export const logFaults = (whose: Sql) => sql<LogFaultRow>`
  SELECT operator_id, NULL::uuid AS id, detail, 'logs_stopped' AS kind FROM log_faults WHERE ${whose}
  UNION ALL SELECT operator_id, round_id, refusal, 'round_refused' FROM seal_queue WHERE ${whose} AND ${IS_UNACKNOWLEDGED}
  UNION ALL SELECT operator_id, id, refusal, 'entry_refused' FROM book_queue WHERE ${whose} AND ${IS_UNACKNOWLEDGED}`;

/** Across all operators. */
export const LOG_FAULTS = sql<LogFaultRow>`SELECT operator_id, id, detail FROM (${logFaults(sql`true`)}) every`;

@Injectable()
export class LogFaultsRepository {
  findAll(from: Reader): Promise<LogFaultRow[]> {
    return from.rows(sql<LogFaultRow>`${LOG_FAULTS} ORDER BY 1, 2 LIMIT 10000`);
  }

  async acknowledge(
    tx: Reader,
    id: string,
  ): Promise<(LogFaultRow & { isRound: boolean }) | undefined> {
    for (const name of LOG_NAMES) {
      const { queue, queuedAs: column } = TABLES_OF[name];
      const [fault] = await tx.rows(sql<LogFaultRow>`
        UPDATE ${queue} SET acknowledged_at = ${BEGAN} WHERE ${column} = ${id} AND ${IS_UNACKNOWLEDGED}
        RETURNING operator_id, ${column} AS id, refusal AS detail`);
      if (fault) return { ...fault, isRound: name === 'rounds' };
    }
    return undefined;
  }
}
