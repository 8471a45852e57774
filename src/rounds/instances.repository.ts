import { Injectable } from '@nestjs/common';
import type { Time } from '../infra/common';
import {
  changingExactly,
  Database,
  Loader,
  NOW,
  type Reader,
  RowSet,
  snakeCase,
  sortedBy,
  type Sql,
  sql,
  verbatim,
} from '../infra/db';
import { LIVENESS, type Liveness, type Policy } from '../operators';
import { type Excludable, type PlayerLimits, playerLimitsOf } from '../players';
import { IS_TABLE_OPEN } from '../tables';
import { owedForRound, walletInUse } from '../wallet';
import { type PolicyFacts, policyFacts } from './policy-facts';
import { openInstances } from './rounds.repository';
import type { LastBets } from './stored/last-bets.entity';
import {
  type InstanceKey,
  type SignedInstance,
  STATE_COLUMNS,
} from './stored/table-instance.entity';

/** A place, and who asks about it. The player's part is null unless they mean to stake. */
export interface Question {
  playerId: string;
  tableId: string;
  sessionId: string | null;
  askerId: string | null;
  currency: string | null;
  stakerId: string | null;
  /** Of a bet. */
  keyHash: string | null;
}

/** All that a command is judged on, as of one moment. */
export interface Reading extends SignedInstance, Liveness, PolicyFacts, Excludable {
  now: Time;
  sessionStartedAt: Time | null;
  realityCheckDueAt: Time | null;
  balance: number | null;
  owed: number;
  policy: Policy | null;
  /** Counted only under a cap. */
  sessionLost: number | null;

  // For a stake.
  playerVersion: number;
  lastBetAt: Time | null;
  /** Null without limits. */
  limited: PlayerLimits | null;

  // For a bet.
  isTableOpen: boolean;
  latestVersion: number;
  walletInUse: string | null;
  lastBets: LastBets['bets'] | null;
  /** The player's last entry, or the end of a shared table's last round if that is later. */
  lastMovedAt: Time | null;
  /** Of the bet that already has this idempotency key. */
  firstRoundId: string | null;
  firstRequestHash: string | null;
}

const NAMES = [...Object.keys(STATE_COLUMNS), 'mac'].map(snakeCase);
const columnsBut = (...left: string[]) =>
  verbatim(NAMES.flatMap((name) => (left.includes(name) ? [] : `p.${name}`)).join(', '));
const STATE = columnsBut();

/**
 * Each LIMIT keeps Postgres to one look-up by key, whatever it thinks of the tables' sizes. The bound
 * on `ended_at` lets it use a partial index.
 */
const reading = (operatorId: string) => sql<Reading>`
  SELECT p.operator_id, ${STATE}, ${NOW} AS now, o.policy, session.*, w.balance, staker.*, bet.*,
         CASE WHEN coalesce(p.wallet_id, bet.wallet_in_use) IS NULL THEN 0
              ELSE ${owedForRound(operatorId, sql`asked.asker_id`, sql`coalesce(p.round_id, p.next_round_id)`)} END AS owed
  FROM places p
  LEFT JOIN LATERAL (SELECT status, policy FROM operators WHERE id = ${operatorId} LIMIT 1) o ON true
  LEFT JOIN LATERAL (
    SELECT ${LIVENESS}, s.started_at AS session_started_at, s.reality_check_due_at, s.lost AS session_lost
    FROM sessions s WHERE s.operator_id = ${operatorId} AND s.id = asked.session_id LIMIT 1) session ON true
  LEFT JOIN LATERAL (
    SELECT balance, posted_at FROM wallets
    WHERE operator_id = ${operatorId} AND (player_id, currency) = (asked.asker_id, asked.currency) LIMIT 1) w ON true
  LEFT JOIN LATERAL (
    SELECT version AS player_version, last_bet_at, excluded, excluded_until,
           ${playerLimitsOf(operatorId, sql`asked.staker_id`, sql`asked.currency`)} AS limited
    FROM players WHERE operator_id = ${operatorId} AND id = asked.staker_id LIMIT 1) staker ON true
  LEFT JOIN LATERAL (
    SELECT ${IS_TABLE_OPEN} AS is_table_open, ${policyFacts(operatorId, sql`asked.asker_id`, sql`t.id`)},
           t.version AS latest_version, ${walletInUse(operatorId, sql`t.currency`)} AS wallet_in_use,
           (SELECT bets FROM last_bets
            WHERE operator_id = ${operatorId} AND (player_id, table_id) = (asked.asker_id, t.id)) AS last_bets,
           greatest(w.posted_at, (SELECT max(ended_at) FROM rounds
                                  WHERE asked.player_id = '' AND operator_id = ${operatorId} AND table_id = t.id
                                    AND ended_at > '-infinity')) AS last_moved_at,
           first.round_id AS first_round_id, first.request_hash AS first_request_hash
    FROM tables t LEFT JOIN LATERAL (
      SELECT * FROM ledger WHERE operator_id = ${operatorId} AND key_hash = asked.key_hash LIMIT 1) first ON true
    WHERE asked.key_hash IS NOT NULL AND t.operator_id = ${operatorId} AND t.id = asked.table_id LIMIT 1) bet ON true
  WHERE p.operator_id = ${operatorId} AND (p.player_id, p.table_id) = (asked.player_id, asked.table_id)`;

const INSTANCES = new RowSet<Omit<SignedInstance, 'operatorId'>>({ ...STATE_COLUMNS, mac: 'hex' });
const CHANGED = NAMES.filter((name) => name !== 'player_id' && name !== 'table_id');
const SET = verbatim(CHANGED.map((name) => `${name} = excluded.${name}`).join(', '));

/** A server looks at an open round this often, whatever its deadline. */
export const NEXT_LOOK = sql`now() + interval '5 minutes'`;

/**
 * A conflict if another command has moved any of them since it was read, so a seed is dealt once.
 * The rows are all there. An upsert finds each by its key, in this order, where a join might scan.
 */
export const saveInstances = (operatorId: string, instances: SignedInstance[]): Sql =>
  changingExactly(
    instances.length,
    sql`INSERT INTO places AS p (operator_id, wake_at, ${INSTANCES.columns})
        SELECT ${operatorId}, least(deadline, ${NEXT_LOOK}), *
        FROM ${INSTANCES.select(sortedBy(instances, ({ playerId, tableId }) => `${tableId} ${playerId}`))} moved
        ON CONFLICT (operator_id, player_id, table_id) DO UPDATE SET ${SET}, wake_at = least(p.wake_at, excluded.wake_at)
        WHERE p.version = excluded.version - 1`,
  );

type Bets = Omit<LastBets, 'operatorId'>;

const BETS = new RowSet<Bets>({ playerId: 'text', tableId: 'text', bets: 'json' });

export const noteBets = (operatorId: string, bets: Bets[]): Sql => sql`
  ${BETS.insertFor(operatorId, 'last_bets', bets)}
  ON CONFLICT (operator_id, player_id, table_id) DO UPDATE SET bets = excluded.bets`;

@Injectable()
export class InstancesRepository {
  private readonly readings: Loader<Question, Reading>;

  constructor(private readonly database: Database) {
    this.readings = new Loader(
      database,
      {
        playerId: 'text',
        tableId: 'text',
        sessionId: 'uuid',
        askerId: 'text',
        currency: 'text',
        stakerId: 'text',
        keyHash: 'hex',
      },
      reading,
    );
  }

  read(operatorId: string, question: Question): Promise<Reading | null> {
    return this.readings.find(operatorId, question);
  }

  find({ operatorId, playerId, tableId }: InstanceKey): Promise<SignedInstance | null> {
    const nobody = {
      sessionId: null,
      askerId: null,
      currency: null,
      stakerId: null,
      keyHash: null,
    };
    return this.read(operatorId, { playerId, tableId, ...nobody });
  }

  /** Unless it is there already. */
  async add(tx: Reader, instance: SignedInstance): Promise<void> {
    await tx.rows(
      sql`${INSTANCES.insertFor(instance.operatorId, 'places', [instance])} ON CONFLICT DO NOTHING`,
    );
  }

  /** The places of the operator's open rounds, or of just one. */
  findOpen(operatorId: string, roundId?: string): Promise<(InstanceKey & { roundId: string })[]> {
    return this.database.rows(sql<InstanceKey & { roundId: string }>`
      SELECT operator_id, player_id, table_id, round_id FROM ${openInstances(operatorId)}
      ${roundId ? sql`AND round_id = ${roundId}` : sql``}`);
  }

  /** The next in key order, locked. */
  lockAfter(
    tx: Reader,
    { operatorId, playerId, tableId }: InstanceKey,
    count: number,
  ): Promise<SignedInstance[]> {
    return tx.rows(sql<SignedInstance>`${lenient(operatorId)} AND (player_id, table_id) > (${playerId}, ${tableId})
                                    ORDER BY player_id, table_id LIMIT ${count} FOR NO KEY UPDATE`);
  }

  lock(tx: Reader, { operatorId, playerId, tableId }: InstanceKey): Promise<SignedInstance[]> {
    return tx.rows(
      sql<SignedInstance>`${lenient(operatorId)} AND (player_id, table_id) = (${playerId}, ${tableId}) FOR NO KEY UPDATE`,
    );
  }
}

/** For putting things right: an edited value that could not be read comes as null. */
export const LENIENT_INSTANCE = sql`
  p.operator_id, ${columnsBut('started_at', 'deadline', 'staked')},
         CASE WHEN isfinite(started_at) THEN started_at END AS started_at,
         CASE WHEN isfinite(deadline) THEN deadline END AS deadline,
         CASE WHEN abs(staked::numeric) < 2 ^ 53 THEN staked END AS staked`;

const lenient = (operatorId: string) =>
  sql`SELECT ${LENIENT_INSTANCE} FROM places p WHERE operator_id = ${operatorId}`;
