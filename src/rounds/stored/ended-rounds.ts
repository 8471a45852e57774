import { RowSet, type Sql, sql } from '../../infra/db';
import type { QueuedLeaf } from '../../log';
import type { EndedRound } from './round.entity';

type Ended = Omit<EndedRound, 'operatorId'>;

const ROUNDS = new RowSet<Ended>({
  id: 'uuid',
  startedAt: 'timestamptz',
  endedAt: 'timestamptz',
  staked: 'bigint',
  paid: 'bigint',
  format: 'int',
  tableVersion: 'int',
  tableId: 'text',
  gameId: 'text',
  currency: 'text',
  status: 'text',
  walletId: 'uuid',
  serverSeedHash: 'hex',
  serverSeed: 'hex',
  nextRoundId: 'uuid',
  nextServerSeedHash: 'hex',
  voidReason: 'text',
  voidKeyId: 'uuid',
  players: 'json',
  events: 'text',
  wagers: 'jsonb',
});

type Leaf = Pick<QueuedLeaf, 'roundId' | 'endedAt' | 'leafHash' | 'mac'>;

const LEAVES = new RowSet<Leaf>({
  roundId: 'uuid',
  endedAt: 'timestamptz',
  leafHash: 'hex',
  mac: 'hex',
});

/** Stores ended rounds, lists each round under its players, and adds it to their sessions' totals. */
export const insertRounds = (operatorId: string, rounds: Ended[]): Sql => sql`
  WITH ended AS (${ROUNDS.insertFor(operatorId, 'rounds', rounds)} RETURNING id, ended_at, table_id, currency, status, players),
  listed AS (
    INSERT INTO player_rounds (operator_id, wallet_key, ended_at, round_id, table_id)
    SELECT ${operatorId}, w.key, ended_at, id, table_id FROM ended, json_array_elements(players) player,
      LATERAL (SELECT key FROM wallets
               WHERE operator_id = ${operatorId} AND (player_id, currency) = (player ->> 0, ended.currency) LIMIT 1) w)
  INSERT INTO session_totals AS t (operator_id, session_id, rounds, staked, paid)
  SELECT ${operatorId}, (player ->> 1)::uuid, count(*), sum((player ->> 4)::bigint), sum((player ->> 5)::bigint)
  FROM ended, json_array_elements(players) player WHERE status = 'settled' GROUP BY 2
  ON CONFLICT (session_id, operator_id) DO UPDATE
  SET (rounds, staked, paid) = (t.rounds + excluded.rounds, t.staked + excluded.staked, t.paid + excluded.paid)`;

export const queueLeaves = (operatorId: string, leaves: Leaf[]): Sql =>
  LEAVES.insertFor(operatorId, 'seal_queue', leaves);
