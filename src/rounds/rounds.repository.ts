import { Injectable } from '@nestjs/common';
import { found } from '../infra/common';
import { Database, Loader, type Reader, sql } from '../infra/db';
import { keyNameOf } from '../operators';
import type { TableConfig } from '../tables';
import { joinWallet, owedForRound, WALLET_SNAPSHOT, type WalletSnapshot } from '../wallet';
import type { FinishNote } from './record.dto';
import {
  ENDED_ROUND,
  isFinishOfRound,
  isOpenToPlayer,
  joinTableConfig,
  OPEN_ROUND,
  openInstances,
  PLAYERS,
} from './round-sql';
import type { RoundRow } from './stored/stored-round';

const withId = (operatorId: string, id: unknown, amongInstances = sql`true`) => sql`(
  SELECT ${ENDED_ROUND} FROM rounds r WHERE r.operator_id = ${operatorId} AND r.id = ${id}
  UNION ALL SELECT ${OPEN_ROUND} FROM ${openInstances(operatorId)} AND p.round_id = ${id} AND ${amongInstances} LIMIT 1)`;

/** Rounds to be shown, wherever they are. */
@Injectable()
export class RoundsRepository {
  private readonly withinReach: Loader<
    { id: string; playerId: string },
    RoundRow & WalletSnapshot & { owed: number }
  >;
  private readonly leaves: Loader<{ id: string }, { mac: string | null; index: number | null }>;

  constructor(database: Database) {
    this.leaves = new Loader(
      database,
      { id: 'uuid' },
      (operatorId) => sql`
        SELECT (SELECT mac FROM seal_queue WHERE operator_id = ${operatorId} AND round_id = asked.id),
               (SELECT index FROM log_leaves WHERE operator_id = ${operatorId} AND round_id = asked.id)`,
    );
    this.withinReach = new Loader(
      database,
      { id: 'uuid', playerId: 'text' },
      (operatorId) => sql`
        SELECT r.*, ${WALLET_SNAPSHOT}, ${owedForRound(operatorId, sql`asked.player_id`, sql`r.id`)} AS owed
        FROM ${withId(operatorId, sql`asked.id`, isOpenToPlayer(sql`p`, sql`asked.player_id`))} r
        ${joinWallet(operatorId, sql`asked.player_id`, sql`r.currency`)}`,
    );
  }

  /** An ended round, or one at the player's own table instances or a shared one, with their built-in balance. */
  async findForPlayer(operatorId: string, playerId: string, id: string) {
    return found(await this.withinReach.find(operatorId, { id, playerId }), `round ${id}`);
  }

  /** An ended round's MAC while it waits to be sealed, and then its index in the log. */
  findLeaf(operatorId: string, id: string) {
    return this.leaves.find(operatorId, { id });
  }
}

/** The LIMIT keeps Postgres from reading all finishes. */
async function readFinishes(from: Reader, operatorId: string, ids: string[]) {
  const query = sql<FinishNote & { id: string }>`
    SELECT r.id, f.after -> 'fromSeq' AS from_seq, f.reason, f.key_id, ${keyNameOf(operatorId, sql`f.key_id`)} AS key_name
    FROM rounds r, LATERAL (SELECT * FROM changes c WHERE ${isFinishOfRound(operatorId)} LIMIT 1) f
    WHERE r.operator_id = ${operatorId} AND r.id = ANY(${ids})`;
  const rows = ids.length > 0 ? await from.rows(query) : [];
  return new Map(rows.map(({ id, ...finish }) => [id, finish]));
}

/** Null unless an operator finished the round. */
export async function findFinish(from: Reader, operatorId: string, id: string) {
  const [finish = null] = (await readFinishes(from, operatorId, [id])).values();
  return finish;
}

/** Those of the rounds that an operator finished, by id. A finish plays timeouts, so other rounds need no look-up. */
export function findFinishes(
  from: Reader,
  operatorId: string,
  rounds: { id: string; events: readonly object[] }[],
) {
  const ids = rounds
    .filter(({ events }) => events.some((event) => 'by' in event && event.by === 'timeout'))
    .map(({ id }) => id);
  return readFinishes(from, operatorId, ids);
}

/** With its rules and terms as they are stored now, never as a server remembers them. */
export async function getRoundWithConfig(
  from: Reader,
  operatorId: string,
  id: string,
): Promise<RoundRow & TableConfig> {
  const [round] = await from.rows(sql<RoundRow & TableConfig>`
    SELECT r.*, v.rules, v.terms FROM ${withId(operatorId, id)} r ${joinTableConfig(operatorId)}`);
  return found(round, `round ${id}`);
}

/** The rounds at these indexes of the log. */
export function findSealedRounds(from: Reader, operatorId: string, indexes: number[]) {
  return from.rows(sql<RoundRow & TableConfig & { index: number; leafHash: string }>`
    SELECT r.*, v.rules, v.terms FROM (
      SELECT l.index, substr(l.hashes, 1, 32) AS leaf_hash, sealed.* FROM log_leaves l, LATERAL (
        SELECT ${ENDED_ROUND} FROM rounds r WHERE r.operator_id = ${operatorId} AND r.id = l.round_id LIMIT 1) sealed
      WHERE l.operator_id = ${operatorId} AND l.index = ANY(${indexes})) r
    ${joinTableConfig(operatorId)} ORDER BY r.index`);
}

/** It reads nothing else of the round, which may be damaged. */
export async function getRoundStatus(
  from: Reader,
  operatorId: string,
  id: string,
): Promise<RoundRow['status']> {
  const [round] = await from.rows(sql<RoundRow>`SELECT status FROM ${withId(operatorId, id)} r`);
  return found(round, `round ${id}`).status;
}

/** Those of an ended round's players whose history has it. */
export async function findListedPlayers(
  from: Reader,
  { operatorId, id, endedAt, currency, tableId }: RoundRow,
): Promise<string[]> {
  const listed = await from.rows(sql<{ playerId: string }>`
    SELECT w.player_id FROM rounds r, ${PLAYERS} player
    JOIN wallets w ON w.operator_id = ${operatorId} AND (w.player_id, w.currency) = (player ->> 0, ${currency})
    JOIN player_rounds mine ON mine.operator_id = ${operatorId}
     AND (mine.wallet_key, mine.ended_at, mine.round_id, mine.table_id) = (w.key, ${endedAt}, ${id}, ${tableId})
    WHERE r.operator_id = ${operatorId} AND r.id = ${id}`);
  return listed.map(({ playerId }) => playerId);
}
