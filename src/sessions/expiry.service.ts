import { Injectable } from '@nestjs/common';
import { ago, Database, perOperator, sql } from '../infra/db';
import { Scheduler } from '../infra/jobs';
import { IS_OPEN } from '../operators';

/** A trigger refuses to renew a session that expired over a minute ago, so this cannot race a renewal. */
const GRACE_SECONDS = 120;

const SESSIONS_AT_ONCE = 500;

/** Marks expired sessions as ended, so that the index of open sessions does not grow with history. */
@Injectable()
export class ExpiryService {
  constructor(
    private readonly database: Database,
    scheduler: Scheduler,
  ) {
    scheduler.every(60_000, 'ending expired sessions', () => this.endExpired());
  }

  /** Returns true if more sessions are waiting. */
  private async endExpired(): Promise<boolean> {
    const expired = await this.database.rows(sql<{ operatorId: string; id: string }>`
      SELECT operator_id, id FROM sessions s WHERE ${IS_OPEN} AND expires_at < ${ago(GRACE_SECONDS)} LIMIT ${SESSIONS_AT_ONCE}`);
    const updates = perOperator(
      expired,
      (operatorId, own) => sql`
        UPDATE sessions SET ended_at = greatest(started_at, expires_at)
        WHERE operator_id = ${operatorId} AND id = ANY(${own.map(({ id }) => id)}) AND ended_at IS NULL`,
    );
    for (const update of updates) await this.database.rows(update);
    return expired.length === SESSIONS_AT_ONCE;
  }
}
