import type { LogName } from '../../evidence';
import { BEGAN, type Sql, sql } from '../../infra/db';
import { TABLES_OF } from '../logs';

export interface LogFaultRow {
  operatorId: string;
  /** The id of a round or of an entry of the books. Null when the logs have stopped. */
  id: string | null;
  detail: string;
  kind: 'logs_stopped' | 'round_refused' | 'entry_refused';
}

const IS_UNACKNOWLEDGED = sql`refusal IS NOT NULL AND acknowledged_at IS NULL`;

/** The logs that the sealer will not extend, and the rounds and entries that it has refused. */
export const logFaults = (whose: Sql) => sql<LogFaultRow>`
  SELECT operator_id, NULL::uuid AS id, detail, 'logs_stopped' AS kind FROM log_faults WHERE ${whose}
  UNION ALL SELECT operator_id, round_id, refusal, 'round_refused' FROM seal_queue WHERE ${whose} AND ${IS_UNACKNOWLEDGED}
  UNION ALL SELECT operator_id, id, refusal, 'entry_refused' FROM book_queue WHERE ${whose} AND ${IS_UNACKNOWLEDGED}`;

export function acknowledgeRefusal(name: LogName, id: string) {
  const { queue, queuedAs } = TABLES_OF[name];
  return sql<Pick<LogFaultRow, 'operatorId' | 'detail'>>`
    UPDATE ${queue} SET acknowledged_at = ${BEGAN} WHERE ${queuedAs} = ${id} AND ${IS_UNACKNOWLEDGED}
    RETURNING operator_id, refusal AS detail`;
}
