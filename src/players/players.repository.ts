import type { Time } from '../infra/common';
import {
  allOf,
  changingExactly,
  NOW,
  type Reader,
  RowSet,
  sortedBy,
  type Sql,
  sql,
  type Transaction,
} from '../infra/db';
import { NumberKeyset } from '../infra/http';
import { checkPlayerId, checkPlayerIds, storedPlainIdOf } from '../wallet';
import type { PlayerSearch } from './player.dto';
import { Player } from './player.entity';

/** The `version` that a stake read, and the `lastBetAt` that it stores. */
export type Staker = Pick<Player, 'id' | 'version' | 'lastBetAt'>;

const STAKERS = new RowSet<Staker>({ id: 'text', version: 'bigint', lastBetAt: 'timestamptz' });

/** Fails as a conflict if a player has staked, or had their protection changed, since the read. */
export const claimStakers = (operatorId: string, stakers: readonly Staker[]): Sql =>
  changingExactly(
    stakers.length,
    sql`UPDATE players p SET version = p.version + 1, last_bet_at = s.last_bet_at
        FROM ${STAKERS.select(sortedBy(stakers, ({ id }) => id))} s
        WHERE p.operator_id = ${operatorId} AND (p.id, p.version) = (s.id, s.version)`,
  );

/** A limit whose delayed removal is due does not count. */
const HAS_LIMIT = sql`EXISTS (SELECT FROM jsonb_array_elements(limits) l
  WHERE l #> '{loosens,amount}' IS DISTINCT FROM 'null' OR (l #>> '{loosens,at}')::timestamptz > ${NOW})`;

/** Checks the id, and creates the player if this is its first use. */
export async function enrolPlayer(tx: Transaction, operatorId: string, id: string): Promise<void> {
  await checkPlayerId(tx, operatorId, id);
  await tx.insertIfNew(Player, { operatorId, id, plainId: storedPlainIdOf(id) });
}

export async function listPlayers(from: Reader, operatorId: string, query: PlayerSearch) {
  const { excluded, limited } = query;
  const keyset = new NumberKeyset(query);
  const matches = allOf(
    excluded !== undefined &&
      sql`(excluded AND coalesce(excluded_until > ${NOW}, true)) = ${excluded}`,
    limited !== undefined && sql`(limits <> '[]' AND ${HAS_LIMIT}) = ${limited}`,
  );
  const rows = await from.rows(sql<Player & { now: Time }>`
    SELECT *, ${NOW} AS now FROM players WHERE operator_id = ${operatorId} AND ${matches} ${keyset.window('number')}`);
  return keyset.pageBy(rows, ({ number }) => number);
}

export function lockPlayer(tx: Transaction, operatorId: string, id: string): Promise<Player> {
  return tx
    .repository(Player)
    .findOneOrFail({ where: { operatorId, id }, lock: { mode: 'for_no_key_update' } });
}

/** It raises the version, so that a stake that was judged on the old row is judged again. */
export async function savePlayer(
  tx: Transaction,
  { operatorId, id, version, ...fields }: Player,
): Promise<void> {
  await tx.repository(Player).update({ operatorId, id }, { ...fields, version: version + 1 });
}

/** Checks the ids, creates the new players, and locks all. It raises each version, so that a stake under way is checked again. */
export async function claimPlayers(tx: Transaction, operatorId: string, ids: string[]) {
  await checkPlayerIds(tx, operatorId, ids, 'playerIds');
  const sorted = ids.toSorted();
  return tx.rows(sql<Player>`
    INSERT INTO players AS p (operator_id, id, plain_id)
    SELECT ${operatorId}, unnest(${sorted}::text[]), unnest(${sorted.map(storedPlainIdOf)}::text[])
    ON CONFLICT (operator_id, id) DO UPDATE SET version = p.version + 1 RETURNING *`);
}
