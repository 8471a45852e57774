import { Injectable } from '@nestjs/common';
import {
  allOf,
  BatchedQuery,
  byCredential,
  Database,
  Loader,
  plusSeconds,
  type Reader,
  sql,
} from '../infra/db';
import { inIndexOrder, Keyset, type Page, within } from '../infra/http';
import { uuid } from '../infra/validation';
import {
  IS_LIVE,
  IS_OPEN,
  keyNameOf,
  LIVENESS,
  type Liveness,
  type Policy,
  renewSessions,
  type SessionCaller,
  WAS_LIVE,
} from '../operators';
import { hasPlayer, isOpenToPlayer } from '../rounds';
import type { ListedSession, SessionSearch } from './session-search.dto';
import { stakedIn, totalsOf } from './session-state.repository';
import type { Session } from './session.entity';

export type Seating = Pick<SessionCaller, 'mode' | 'currency' | 'gameId'>;
type Seated = Session & Seating;

/** What the wallet `w` has in the open round in which the session `s` bet. */
const openStakeOf = (operatorId: string) => sql`(
  SELECT coalesce(sum(${stakedIn(operatorId, sql`r.round_id`)}), 0) FROM places r
  WHERE r.operator_id = ${operatorId} AND r.table_id = s.table_id AND ${isOpenToPlayer(sql`r`, sql`s.player_id`)}
    AND ${hasPlayer(1, sql`s.id::text`)})`;

@Injectable()
export class SessionsRepository {
  readonly findByToken: (tokenHash: string) => Promise<Seated | null>;
  private readonly livenesses: Loader<{ sessionId: string }, Liveness>;
  private readonly renewals: BatchedQuery<string>;

  constructor(database: Database) {
    this.findByToken = byCredential<Seated>(
      database,
      ({ tokenHash }) => tokenHash,
      (hashes) => sql`SELECT s.*, t.mode, t.currency, t.game_id
          FROM sessions s JOIN tables t ON t.operator_id = s.operator_id AND t.id = s.table_id
          WHERE token_hash = ANY(${hashes})`,
    );
    this.livenesses = new Loader(
      database,
      { sessionId: 'uuid' },
      (operatorId) =>
        sql`SELECT ${LIVENESS} FROM sessions s WHERE s.operator_id = ${operatorId} AND s.id = asked.session_id`,
    );
    this.renewals = new BatchedQuery(database, 'writes', (operatorId, ids) => [
      renewSessions(operatorId, ids),
    ]);
  }

  findLiveness(caller: SessionCaller): Promise<Liveness | null> {
    return this.livenesses.find(caller.operatorId, caller);
  }

  async renew({ operatorId, sessionId }: SessionCaller): Promise<void> {
    await this.renewals.runPatiently(operatorId, sessionId);
  }
}

export async function listSessions(
  from: Reader,
  operatorId: string,
  query: SessionSearch,
): Promise<Page<ListedSession>> {
  const { playerId, tableId, keyId, status } = query;
  const keyset = new Keyset(query, uuid);
  const matches = allOf(
    playerId && sql`player_id = ${playerId}`,
    tableId && sql`table_id = ${tableId}`,
    keyId && sql`key_id = ${keyId}`,
    status && (status === 'live' ? IS_LIVE : sql`NOT (${IS_LIVE})`),
    within('started_at', query),
  );
  const rows = await inIndexOrder(from).rows(sql<ListedSession>`
    SELECT s.*, ${IS_LIVE} AS is_live, ${keyNameOf(operatorId, sql`s.key_id`)} AS key_name FROM sessions s
    WHERE operator_id = ${operatorId} AND ${matches} ${keyset.window('started_at', 'id')}`);
  return keyset.page(rows, ({ startedAt, id }) => [startedAt, id]);
}

/** Makes live sessions obey a new policy. Losses that no cap was counting are counted, with all open stakes as lost. */
export async function applyPolicyToSessions(
  tx: Reader,
  operatorId: string,
  policy: Policy,
  before: Policy | null,
): Promise<void> {
  const { maxIdleSeconds: idle, sessionLossCaps: caps = [] } = policy;
  const live = sql`s.operator_id = ${operatorId} AND ${IS_OPEN} AND ${WAS_LIVE}`;
  if (caps.length > 0 && !before?.sessionLossCaps?.length) {
    const itsWallet = sql`${live} AND t.operator_id = ${operatorId} AND t.id = s.table_id
        AND w.operator_id = ${operatorId} AND (w.player_id, w.currency) = (s.player_id, t.currency)`;
    // A command under way is then either in this count, or comes after it and sees the cap.
    await tx.rows(sql`
      SELECT FROM sessions s, tables t, wallets w WHERE ${itsWallet} ORDER BY w.player_id, w.currency FOR NO KEY UPDATE OF w`);
    await tx.rows(sql`
      UPDATE sessions SET lost = open_stake + (totals ->> 'staked')::numeric - (totals ->> 'paid')::numeric
      FROM (SELECT s.id AS session_id, ${openStakeOf(operatorId)} AS open_stake, ${totalsOf(operatorId)} AS totals
            FROM sessions s, tables t, wallets w WHERE ${itsWallet} OFFSET 0) so_far
      WHERE operator_id = ${operatorId} AND id = session_id`);
  }
  if (!idle) return;
  await tx.rows(sql`
    UPDATE sessions s SET idle_seconds = ${idle}, expires_at = ${plusSeconds(sql`expires_at`, sql`(${idle} - idle_seconds)`)}
    WHERE ${live} AND idle_seconds > ${idle}`);
}
