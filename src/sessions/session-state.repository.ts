import { Injectable } from '@nestjs/common';
import type { Time } from '../infra/common';
import { Database, Loader, type Sql, sql } from '../infra/db';
import { type OwnExclusion, ownExclusionOf } from '../players';
import { type PlayRow, selectPlayRow } from '../rounds';
import { type ShownTable, TABLE_JSON } from '../tables';
import { type StoredTheme, themeOfSession } from '../themes';
import { inPlayOf, latestCallsOf, owedInCurrency } from '../wallet';
import type { SessionView } from './session.dto';
import type { Session } from './session.entity';

/** The play state of a session's player, with what only a session shows, all as of one moment. */
export type SessionRow = PlayRow &
  Pick<
    Session,
    | 'id'
    | 'locale'
    | 'expiresAt'
    | 'endedAt'
    | 'realityCheckSeconds'
    | 'lobbyUrl'
    | 'cashierUrl'
    | 'displayIds'
    | 'maxBet'
  > &
  Pick<SessionView, 'lastRoundId' | 'totals' | 'openStake'> & {
    sessionPlayerId: string;
    ownExclusion: OwnExclusion | null;
    sessionStartedAt: Time;
    owedInCurrency: number;
    theme: StoredTheme | null;
    shownTable: ShownTable;
    /** The operator's wallet refused the session's last stake, because the casino's own session had ended. */
    isSignedOut: boolean;
  };

/** The session `s` with the id `asked.id`, its table `t`, its wallet `w`, and its `state` as a bet would read it. */
const sessionWithState = (operatorId: string) => sql`
  (SELECT * FROM sessions WHERE operator_id = ${operatorId} AND id = asked.id LIMIT 1) s,
  LATERAL (SELECT * FROM tables WHERE operator_id = ${operatorId} AND id = s.table_id LIMIT 1) t,
  LATERAL (
    SELECT loaded.* FROM (
      SELECT CASE WHEN t.mode = 'solo' THEN s.player_id ELSE '' END AS owner_id, s.table_id, s.id AS session_id,
             s.player_id, t.currency, true AS is_stake, true AS is_bet, NULL::bytea AS key_hash, NULL::text AS grant_ids) asked,
    LATERAL (${selectPlayRow(operatorId)} LIMIT 1) loaded) state,
  LATERAL (SELECT state.wallet_key AS key) w`;

/** The `Totals` of the session `s`, as JSON, which holds any sum. */
export const totalsOf = (operatorId: string) => sql`coalesce(
  (SELECT json_build_object('rounds', rounds, 'staked', staked, 'paid', paid) FROM session_totals
   WHERE operator_id = ${operatorId} AND session_id = s.id),
  '{"rounds": 0, "staked": 0, "paid": 0}')`;

/** What the wallet `w` has in an open round. */
export const stakedIn = (operatorId: string, roundId: Sql) =>
  sql`least(greatest(${inPlayOf(operatorId, roundId, sql`w.key`)}, 0), ${Number.MAX_SAFE_INTEGER})::bigint`;

/** Whether the operator's wallet refused the last stake of the session `s`, because the casino's own session had ended. */
export const isSignedOut = (operatorId: string) => sql`coalesce((
  SELECT last_error = 'wallet_session_expired' AND call ->> 'sessionId' = s.id::text
  FROM ${latestCallsOf(operatorId, sql`s.player_id`, sql`s.encrypted_reference IS NOT NULL AND type = 'debit'`)} LIMIT 1), false)`;

/** The condition is written as the index by table has it. */
const lastRoundOf = (operatorId: string) => sql`(
  SELECT round_id FROM player_rounds
  WHERE operator_id = ${operatorId} AND wallet_key::text || ' ' || table_id = w.key::text || ' ' || s.table_id
  ORDER BY ended_at DESC, round_id DESC LIMIT 1)`;

const owed = (operatorId: string) => owedInCurrency(operatorId, sql`s.player_id`, sql`t.currency`);

const selectSessionRow = (operatorId: string) => sql<SessionRow>`
  SELECT state.*, s.id, s.player_id AS session_player_id, s.locale, s.expires_at, s.ended_at, s.reality_check_seconds,
         s.lobby_url, s.cashier_url, s.display_ids, s.max_bet, ${owed(operatorId)} AS owed_in_currency,
         ${totalsOf(operatorId)} AS totals, ${lastRoundOf(operatorId)} AS last_round_id,
         ${isSignedOut(operatorId)} AS is_signed_out, ${stakedIn(operatorId, sql`state.round_id`)} AS open_stake,
         ${themeOfSession(operatorId)} AS theme, ${TABLE_JSON} AS shown_table,
         CASE WHEN state.excluded THEN ${ownExclusionOf(operatorId, sql`s.player_id`)} END AS own_exclusion
  FROM ${sessionWithState(operatorId)}`;

@Injectable()
export class SessionStateRepository {
  private readonly rows: Loader<{ id: string }, SessionRow>;

  constructor(database: Database) {
    this.rows = new Loader(database, { id: 'uuid' }, selectSessionRow);
  }

  /** It uses a lane of its own, so that play does not wait when many sessions change at once. */
  find(operatorId: string, id: string, lane = operatorId): Promise<SessionRow | null> {
    return this.rows.find(operatorId, { id }, `${lane}/sessions`);
  }
}
