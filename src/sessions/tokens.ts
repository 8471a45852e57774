import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { SessionCaller, SessionTokens } from '../access/caller';
import { Batcher } from '../platform/database/batcher';
import { Database } from '../platform/database/database';
import { Lookup } from '../platform/database/lookup';
import { NOW, sql } from '../platform/database/sql';
import { Refusal } from '../platform/refusal';
import type { Time } from '../platform/time';
import { IS_LIVE } from './sessions';

/** What can change about a session. */
interface Standing {
  isLive: boolean;
  needsRenewal: boolean;
  realityCheckDueAt: Time | null;
  startedAt: Time;
}

const RENEWED_EXPIRY = sql`${NOW} + idle_seconds * interval '1 second'`;

/** The expiry may lag by this much, which spares a busy session a write on every request. */
const LAG = sql`least(interval '1 second', idle_seconds * interval '20 milliseconds')`;

@Injectable()
export class Tokens implements SessionTokens {
  /** Whom a token stands for never changes. Whether it is in force is read on every request. */
  private readonly known = new LRUCache<string, SessionCaller>({ max: 50_000 });
  private readonly holders: Lookup<{ tokenHash: string }, SessionCaller>;
  private readonly standings: Lookup<{ sessionId: string }, Standing>;
  private readonly renewals: Batcher<string, string>;

  constructor(database: Database) {
    this.holders = new Lookup(
      database,
      { tokenHash: 'hex' },
      sql`SELECT 'session' AS role, s.operator_id, s.id AS session_id, player_id, table_id, t.mode, t.currency
          FROM sessions s JOIN tables t ON (t.operator_id, t.id) = (s.operator_id, s.table_id)
          WHERE token_hash = asked.token_hash`,
    );
    this.standings = new Lookup(
      database,
      { sessionId: 'uuid' },
      sql`SELECT ${IS_LIVE} AS is_live, expires_at + ${LAG} < ${RENEWED_EXPIRY} AS needs_renewal,
                 reality_check_due_at, started_at
          FROM sessions WHERE id = asked.session_id`,
    );
    this.renewals = new Batcher(database, async (ids) => {
      // A locked session is passed over, so as not to hold up the others. Its next request renews it.
      await database.byKey(sql`
        UPDATE sessions SET expires_at = ${RENEWED_EXPIRY} WHERE id = ANY(ARRAY(
          SELECT id FROM sessions WHERE id = ANY(${ids}) AND ended_at IS NULL FOR NO KEY UPDATE SKIP LOCKED))`);
      return ids;
    });
  }

  async holderOf(tokenHash: string): Promise<SessionCaller | null> {
    const known = this.known.get(tokenHash);
    if (known) return known;
    const holder = await this.holders.find('', { tokenHash });
    if (holder) this.known.set(tokenHash, holder);
    return holder;
  }

  async confirm(caller: SessionCaller): Promise<Standing> {
    const standing = await this.standings.find(caller.operatorId, caller);
    if (!standing?.isLive) {
      throw new Refusal('session_expired', 'Open a new session. A round under way resumes in it.');
    }
    if (standing.needsRenewal) await this.renewals.add(caller.operatorId, caller.sessionId);
    return standing;
  }

  /** Confirms the session in the same round trip as `reading`, whose result it guards. */
  async confirmWith<T>(caller: SessionCaller, reading: Promise<T>): Promise<[Standing, T]> {
    // If both fail, the ended session is the answer.
    reading.catch(() => undefined);
    return [await this.confirm(caller), await reading];
  }
}
