import { Injectable } from '@nestjs/common';
import type { SessionCaller, SessionTokens } from '../access/caller';
import { Batcher } from '../platform/database/batcher';
import { Database } from '../platform/database/database';
import { Lookup } from '../platform/database/lookup';
import { NOW, sql } from '../platform/database/sql';
import { Refusal } from '../platform/refusal';
import { IS_LIVE } from './sessions';

type Holder = SessionCaller & { isLive: boolean; needsRenewal: boolean };

const RENEWED_EXPIRY = sql`${NOW} + idle_seconds * interval '1 second'`;

/** The expiry may lag by this much, which spares a busy session a write on every request. */
const LAG = sql`least(interval '1 second', idle_seconds * interval '20 milliseconds')`;

@Injectable()
export class Tokens implements SessionTokens {
  private readonly holders: Lookup<{ tokenHash: string }, Holder>;
  private readonly renewals: Batcher<string, string>;

  constructor(database: Database) {
    this.holders = new Lookup(
      database,
      { tokenHash: 'hex' },
      sql`SELECT 'session' AS role, s.operator_id, s.id AS session_id, player_id, table_id, t.mode,
                 t.currency, reality_check_due_at, ${IS_LIVE} AS is_live,
                 expires_at + ${LAG} < ${RENEWED_EXPIRY} AS needs_renewal
          FROM sessions s JOIN tables t ON (t.operator_id, t.id) = (s.operator_id, s.table_id)
          WHERE token_hash = asked.token_hash`,
    );
    this.renewals = new Batcher(database, async (ids) => {
      // A renewal lost in a crash costs no money, so it does not wait for the disk.
      await database.atOnce(
        sql`SELECT set_config('synchronous_commit', 'off', true)`,
        sql`UPDATE sessions SET expires_at = ${RENEWED_EXPIRY} WHERE id = ANY(${ids}) AND ended_at IS NULL`,
      );
      return ids;
    });
  }

  async callerOf(tokenHash: string): Promise<SessionCaller | null> {
    const holder = await this.holders.find('', { tokenHash });
    if (!holder) return null;
    if (!holder.isLive) {
      throw new Refusal('session_expired', 'Open a new session. A round under way resumes in it.');
    }
    if (holder.needsRenewal) await this.renewals.add(holder.operatorId, holder.sessionId);
    return holder;
  }
}
