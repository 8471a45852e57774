import { Injectable } from '@nestjs/common';
import type { SessionCaller } from '../access/caller';
import { IS_LIVE, LIVENESS, type Liveness, renewSessions } from '../access/session-renewal';
import { Batcher } from '../platform/database/batcher';
import { Database, type Transaction } from '../platform/database/database';
import { Lookup } from '../platform/database/lookup';
import { sql } from '../platform/database/sql';
import { Session } from './session.entity';

export type Seating = Pick<SessionCaller, 'mode' | 'currency' | 'gameId'>;
type Seated = Session & Seating;

@Injectable()
export class SessionsRepository {
  private readonly byToken: Lookup<{ tokenHash: string }, Seated>;
  private readonly livenesses: Lookup<{ sessionId: string }, Liveness>;
  private readonly renewals: Batcher<string, string>;

  constructor(private readonly database: Database) {
    this.byToken = new Lookup(
      database,
      { tokenHash: 'hex' },
      sql`SELECT s.*, t.mode, t.currency, t.game_id
          FROM sessions s JOIN tables t ON (t.operator_id, t.id) = (s.operator_id, s.table_id)
          WHERE token_hash = asked.token_hash`,
    );
    this.livenesses = new Lookup(
      database,
      { sessionId: 'uuid' },
      (operatorId) =>
        sql`SELECT ${LIVENESS} FROM sessions s WHERE s.operator_id = ${operatorId} AND s.id = asked.session_id`,
    );
    this.renewals = new Batcher(database, async (ids, operatorId) => {
      await database.byKey(renewSessions(operatorId, ids));
      return ids;
    });
  }

  withToken(tokenHash: string): Promise<Seated | null> {
    return this.byToken.find('', { tokenHash });
  }

  livenessOf(caller: SessionCaller): Promise<Liveness | null> {
    return this.livenesses.find(caller.operatorId, caller);
  }

  async renew({ operatorId, sessionId }: SessionCaller): Promise<void> {
    await this.renewals.add(operatorId, sessionId);
  }

  async insert(tx: Transaction, session: Session): Promise<void> {
    await tx.repository(Session).insert(session);
  }

  lock(tx: Transaction, operatorId: string, id: string): Promise<Session | null> {
    return tx
      .repository(Session)
      .findOne({ where: { operatorId, id }, lock: { mode: 'for_no_key_update' } });
  }

  async update(
    tx: Transaction,
    { operatorId, id }: Session,
    change: Partial<Session>,
  ): Promise<void> {
    await tx.repository(Session).update({ operatorId, id }, change);
  }

  /** Polls across all operators. */
  async endedAmong(ids: readonly string[]): Promise<string[]> {
    const ended = await this.database.byKey(
      sql<{ id: string }>`SELECT id FROM sessions s WHERE id = ANY(${ids}) AND NOT (${IS_LIVE})`,
    );
    return ended.map(({ id }) => id);
  }
}
