import { Injectable } from '@nestjs/common';
import type { Time } from '../infra/common';
import { Database, Loader, NOW, RestoreGuard, type Sql, sql } from '../infra/db';
import { IS_LIVE, type Policy, type SessionCaller } from '../operators';
import { type Excludable, type Player, type PlayerLimits, playerLimitsOf } from '../players';
import { type InstanceState, type PolicyFacts, policyFacts, TOTALS } from '../rounds';
import { IS_TABLE_OPEN } from '../tables';
import { inPlayOf, owedInCurrency, walletInUse } from '../wallet';
import { ROUNDS_LOOKED_BACK, type SessionView } from './session.dto';
import type { Session } from './session.entity';

/** A session with its player, money and place, as of one moment. */
export type Standing = Session &
  Excludable &
  PolicyFacts &
  Pick<Player, 'lastBetAt'> &
  Pick<
    InstanceState,
    | 'roundId'
    | 'status'
    | 'deadline'
    | 'players'
    | 'tableVersion'
    | 'nextRoundId'
    | 'nextEncryptedSeed'
  > &
  Pick<
    SessionView,
    'lastBets' | 'lastRoundId' | 'nextServerSeedHash' | 'totals' | 'owed' | 'openStake'
  > & {
    now: Time;
    isTableOpen: boolean;
    policy: Policy | null;
    limited: PlayerLimits | null;
    isSignedOut: boolean;
    builtInBalance: number;
    walletInUse: string | null;
  };

/** It changes whenever the session's view does, but for what the clock alone changes. */
export interface Pulse {
  id: string;
  pulse: string;
  isLive: boolean;
  /** Its balance is in the operator's own wallet. */
  isOutside: boolean;
}

/**
 * The session `s` with its operator `o`, player `y`, table `t`, wallet `w` and place `p`. Each LIMIT
 * keeps Postgres to one look-up by key.
 */
const seated = (operatorId: string) => sql`
  sessions s
  JOIN operators o ON o.id = ${operatorId}
  JOIN LATERAL (SELECT * FROM players WHERE operator_id = ${operatorId} AND id = s.player_id LIMIT 1) y ON true
  JOIN LATERAL (SELECT * FROM tables WHERE operator_id = ${operatorId} AND id = s.table_id LIMIT 1) t ON true
  LEFT JOIN LATERAL (SELECT * FROM wallets WHERE operator_id = ${operatorId}
                     AND (player_id, currency) = (s.player_id, t.currency) LIMIT 1) w ON true
  JOIN LATERAL (SELECT * FROM places WHERE operator_id = ${operatorId} AND table_id = s.table_id
                AND player_id = CASE WHEN t.mode = 'solo' THEN s.player_id ELSE '' END LIMIT 1) p ON true`;

/** The `Totals` of the session `s`, beside its wallet `w`. */
export const totalsOf = (operatorId: string) => sql`(
  SELECT ${TOTALS} FROM player_rounds mine,
  LATERAL (SELECT status, players FROM rounds WHERE operator_id = ${operatorId} AND id = mine.round_id LIMIT 1) r,
  json_array_elements(r.players) own
  WHERE mine.operator_id = ${operatorId} AND mine.wallet_key = w.key AND mine.ended_at >= s.started_at
    AND r.status = 'settled' AND own ->> 1 = s.id::text)`;

/** What the wallet `w` has in an open round. */
export const stakedIn = (operatorId: string, roundId: Sql) =>
  sql`least(greatest(${inPlayOf(operatorId, roundId, sql`w.key`)}, 0), ${Number.MAX_SAFE_INTEGER})::bigint`;

/** Whether the operator's wallet refused the player's last stake because the session `s` had ended there. */
const isSignedOut = (operatorId: string) => sql`coalesce((
  SELECT last_error = 'wallet_session_expired' AND call ->> 'sessionId' = s.id::text FROM wallet_calls
  WHERE s.encrypted_reference IS NOT NULL AND operator_id = ${operatorId} AND player_id = s.player_id AND type = 'debit'
    AND created_at >= s.started_at AND created_at >= '-infinity' ORDER BY created_at DESC LIMIT 1), false)`;

const lastRoundOf = (operatorId: string) => sql`(
  SELECT round_id FROM (SELECT round_id, ended_at FROM player_rounds WHERE operator_id = ${operatorId} AND wallet_key = w.key
                        ORDER BY ended_at DESC, round_id DESC LIMIT ${ROUNDS_LOOKED_BACK}) recent
  WHERE (SELECT table_id FROM rounds WHERE operator_id = ${operatorId} AND id = recent.round_id) = s.table_id
  ORDER BY ended_at DESC, round_id DESC LIMIT 1)`;

/** A deadline that was edited beyond reading must not keep the player from the session. */
const standing = (operatorId: string) => sql<Standing>`
  SELECT s.*, y.excluded, y.excluded_until, y.last_bet_at,
         o.policy, ${policyFacts(operatorId, sql`s.player_id`, sql`t.id`)}, ${NOW} AS now, ${IS_TABLE_OPEN} AS is_table_open,
         ${playerLimitsOf(operatorId, sql`s.player_id`, sql`t.currency`)} AS limited,
         coalesce(w.balance, 0) AS built_in_balance, ${walletInUse(operatorId, sql`t.currency`)} AS wallet_in_use,
         ${owedInCurrency(operatorId, sql`s.player_id`, sql`t.currency`)} AS owed, ${totalsOf(operatorId)} AS totals,
         coalesce(b.bets, '[]') AS last_bets, ${lastRoundOf(operatorId)} AS last_round_id,
         ${isSignedOut(operatorId)} AS is_signed_out, ${stakedIn(operatorId, sql`p.round_id`)} AS open_stake, p.round_id, p.status, p.players, p.table_version,
         p.next_round_id, p.next_encrypted_seed,
         CASE WHEN p.deadline BETWEEN 'epoch' AND '9999-01-01' THEN p.deadline END AS deadline,
         CASE WHEN p.status = 'betting' THEN p.server_seed_hash ELSE p.next_server_seed_hash END AS next_server_seed_hash
  FROM ${seated(operatorId)}
  LEFT JOIN LATERAL (SELECT bets FROM last_bets WHERE operator_id = ${operatorId}
                     AND (player_id, table_id) = (s.player_id, s.table_id) LIMIT 1) b ON true
  WHERE s.operator_id = ${operatorId} AND s.id = asked.id`;

@Injectable()
export class StandingRepository {
  private readonly standings: Loader<{ id: string }, Standing>;

  constructor(
    private readonly database: Database,
    private readonly guard: RestoreGuard,
  ) {
    this.standings = new Loader(database, { id: 'uuid' }, standing);
  }

  /** In a lane that play does not wait in, since a long session takes a while to add up. */
  of(operatorId: string, id: string, lane = operatorId): Promise<Standing | null> {
    return this.standings.find(operatorId, { id }, `${lane}/standings`);
  }

  pulsesOf(callers: readonly SessionCaller[]): Promise<Pulse[]> {
    return this.database.byOperator(
      callers,
      (operatorId, own) => sql<Pulse>`
      SELECT asked.id, found.* FROM unnest(${[...new Set(own.map(({ sessionId }) => sessionId))]}::uuid[]) asked (id), LATERAL (
        SELECT ${IS_LIVE} AS is_live, purse.id IS NOT NULL AS is_outside, ROW(
          ${IS_LIVE}, s.reality_check_due_at, y.version, t.version, ${IS_TABLE_OPEN},
          w.balance, w.in_play, w.posted_at, purse.id, o.policy, facts, s.lost, ${isSignedOut(operatorId)},
          ${owedInCurrency(operatorId, sql`s.player_id`, sql`t.currency`)}, p.next_server_seed_hash, p.round_id, p.status = 'betting',
          ${this.guard.generations.generation}::bigint)::text AS pulse
        FROM ${seated(operatorId)}, LATERAL (SELECT ${walletInUse(operatorId, sql`t.currency`)} AS id) purse,
             LATERAL (SELECT ${policyFacts(operatorId, sql`s.player_id`, sql`t.id`)}) facts
        WHERE s.operator_id = ${operatorId} AND s.id = asked.id LIMIT 1) found`,
    );
  }
}
