import { LOG_NAMES } from '../../evidence';
import { ago, asTime, NOW, type Owned, type Reader, sql } from '../../infra/db';
import { logFaults, sealingLag } from '../../log';
import type { Alarm } from '../../operators';
import { EDITED_ROLLUPS } from '../../reports';
import { openInstances } from '../../rounds';
import { FAULTY_WEBHOOKS, webhookAlarms } from '../../webhooks';
import { type AuditStatus, MAX_ALARMS, OVERDUE_SECONDS, type WitnessStanding } from './status.dto';

const logAlarms = (operatorId: string) => sql<Alarm>`
  SELECT kind, id, detail FROM (${logFaults(sql`operator_id = ${operatorId}`)}) faults ORDER BY 1, 2 LIMIT ${MAX_ALARMS}`;

const rollupAlarms = (operatorId: string) => sql<Alarm>`
  SELECT finding AS kind, NULL AS id,
         format('the sums or the rows from %s to %s were edited', ${asTime('starts_at')}, ${asTime('ends_at')}) AS detail
  FROM ${EDITED_ROLLUPS} AND operator_id = ${operatorId} ORDER BY starts_at LIMIT ${MAX_ALARMS}`;

export async function findAlarms(from: Reader, operatorId: string): Promise<Alarm[]> {
  const all = [logAlarms, webhookAlarms, rollupAlarms].map((alarmsOf) => alarmsOf(operatorId));
  return (await from.rows(all)).slice(0, MAX_ALARMS);
}

/** An operator may be listed more than once. */
export const OPERATORS_WITH_ALARMS = [
  sql`(${logFaults(sql`true`)}) faults`,
  FAULTY_WEBHOOKS,
  EDITED_ROLLUPS,
].map((rows) => sql<Owned>`SELECT DISTINCT operator_id FROM ${rows}`);

export const lagsOf = (operatorId: string) =>
  sql<Pick<AuditStatus, 'now' | 'sealingLagSeconds' | 'overdueRounds'>>`
    SELECT ${NOW} AS now, (${sealingLag(sql`operator_id = ${operatorId}`)}) AS sealing_lag_seconds,
           (SELECT count(*) FROM ${openInstances(operatorId)} AND deadline < ${ago(OVERDUE_SECONDS)}) AS overdue_rounds`;

export const witnessStandings = (operatorId: string) => sql<WitnessStanding>`
  SELECT w.key, l.log, c.size, c.cosigned_at, c.refusal,
         greatest(0, extract(epoch FROM now() - coalesce(c.cosigned_at, w.added_at)))::float8 AS lag_seconds
  FROM witnesses w CROSS JOIN unnest(${LOG_NAMES}::text[]) l (log)
  LEFT JOIN cosignatures c ON c.operator_id = ${operatorId} AND (c.key, c.log) = (w.key, l.log)
  WHERE w.operator_id = ${operatorId} ORDER BY w.key, l.log DESC`;
