import { Injectable } from '@nestjs/common';
import type { SessionCaller } from '../access/caller';
import { IS_LIVE, LIVENESS, type Liveness, renewSessions } from '../access/session-renewal';
import { Batcher } from '../platform/database/batcher';
import { Database, type Transaction } from '../platform/database/database';
import { Lookup } from '../platform/database/lookup';
import { NOW, sql } from '../platform/database/sql';
import type { Player } from '../players/player.entity';
import type { PackedPlayer } from '../rounds/stored/round.entity';
import type { SessionView } from './session.dto';
import { Session } from './session.entity';

type Seated = Session & Pick<SessionCaller, 'mode' | 'currency'>;

/** A session with what a front-end needs of its player and place. */
export type Standing = Session &
  Pick<Player, 'blocked' | 'blockedUntil' | 'lastBetAt'> &
  Pick<SessionView, 'lastBets' | 'nextServerSeedHash' | 'totals' | 'now'> & {
    roundId: string | null;
    players: PackedPlayer[] | null;
  };

const totalsOf = (operatorId: string) => sql`(
  SELECT json_build_object('rounds', count(*), 'staked', coalesce(sum((own ->> 4)::bigint), 0), 'paid', coalesce(sum((own ->> 5)::bigint), 0))
  FROM wallets w
  JOIN player_rounds mine ON mine.operator_id = ${operatorId} AND mine.wallet_key = w.key AND mine.ended_at >= s.started_at
  JOIN rounds r ON r.operator_id = ${operatorId} AND r.id = mine.round_id, json_array_elements(r.players) own
  WHERE w.operator_id = ${operatorId} AND w.player_id = s.player_id AND r.status = 'settled' AND own ->> 1 = s.id::text)`;

@Injectable()
export class SessionsRepository {
  private readonly byToken: Lookup<{ tokenHash: string }, Seated>;
  private readonly livenesses: Lookup<{ sessionId: string }, Liveness>;
  private readonly renewals: Batcher<string, string>;

  constructor(private readonly database: Database) {
    this.byToken = new Lookup(
      database,
      { tokenHash: 'hex' },
      sql`SELECT s.*, t.mode, t.currency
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

  async standingOf(operatorId: string, id: string): Promise<Standing | undefined> {
    const [row] = await this.database.rows(sql<Standing>`
      SELECT s.*, y.blocked, y.blocked_until, y.last_bet_at, ${NOW} AS now, ${totalsOf(operatorId)} AS totals,
             coalesce(b.bets, '[]') AS last_bets, p.round_id, p.players,
             CASE WHEN p.status = 'betting' THEN p.server_seed_hash ELSE p.next_server_seed_hash END AS next_server_seed_hash
      FROM sessions s
      JOIN players y ON y.operator_id = ${operatorId} AND y.id = s.player_id
      JOIN LATERAL (SELECT * FROM places WHERE operator_id = ${operatorId} AND player_id = ANY(ARRAY[s.player_id, ''])
                    AND table_id = s.table_id LIMIT 1) p ON true
      LEFT JOIN last_bets b ON b.operator_id = ${operatorId} AND (b.player_id, b.table_id) = (s.player_id, s.table_id)
      WHERE s.operator_id = ${operatorId} AND s.id = ${id}`);
    return row;
  }

  /** Polls across all operators. */
  async endedAmong(ids: readonly string[]): Promise<string[]> {
    const ended = await this.database.byKey(
      sql<{ id: string }>`SELECT id FROM sessions s WHERE id = ANY(${ids}) AND NOT (${IS_LIVE})`,
    );
    return ended.map(({ id }) => id);
  }
}
