import { type Database, NOW, perOperator, PLAY_READ, RowSet, sql } from '../../infra/db';
import { ENDED_ROUND, type InstanceKey, OPEN_ROUND, type RoundRow } from '../../rounds';
import { joinWallet, owedForRound, type WalletKey, type WalletSnapshot } from '../../wallet';

/** The round that some streams follow, and the version of its table instance that they have seen. */
export type Followed = InstanceKey & { roundId: string; version: number };

/** A table instance that has moved on, with the followed round if that has opened. */
export type RoundUpdate = (RoundRow | { id: null }) & {
  followedId: string;
  version: number;
  /** The round that is open there now, or else the next. */
  presentId: string;
  isIdle: boolean;
};

const FOLLOWED = new RowSet<Omit<Followed, 'operatorId'>>({
  playerId: 'text',
  tableId: 'text',
  roundId: 'uuid',
  version: 'bigint',
});

type Viewer = WalletKey & { roundId: string };

type ViewerFunds = WalletSnapshot & { owed: number };

const VIEWERS = new RowSet<Omit<Viewer, 'operatorId'> & { ordinal: number }>({
  ordinal: 'int',
  playerId: 'text',
  currency: 'text',
  roundId: 'uuid',
});

export function findRoundUpdates(database: Database, followed: Followed[]): Promise<RoundUpdate[]> {
  return database.rows(
    perOperator(
      followed,
      (operatorId, own) => sql<RoundUpdate>`
      SELECT seen.round_id AS followed_id, p.version, coalesce(p.round_id, p.next_round_id) AS present_id, p.round_id IS NULL AS is_idle, round.*
      FROM ${FOLLOWED.select(own)} seen, LATERAL (
        SELECT * FROM places WHERE operator_id = ${operatorId} AND (player_id, table_id) = (seen.player_id, seen.table_id)
        AND version > seen.version LIMIT 1) p
      LEFT JOIN LATERAL (
        SELECT ${OPEN_ROUND} WHERE p.round_id = seen.round_id
        UNION ALL SELECT ${ENDED_ROUND} FROM rounds r WHERE r.operator_id = ${operatorId} AND r.id = seen.round_id
        LIMIT 1) round ON true`,
    ),
    PLAY_READ,
  );
}

/** In the same order, with built-in balances. One that was edited out of range is null, so that it spoils no other. */
export async function findFunds(database: Database, viewers: Viewer[]): Promise<ViewerFunds[]> {
  const numbered = viewers.map(({ operatorId, playerId, currency, roundId }, ordinal) => ({
    operatorId,
    playerId,
    currency,
    roundId,
    ordinal,
  }));
  const funds = await database.rows(
    perOperator(
      numbered,
      (operatorId, own) => sql<ViewerFunds & { ordinal: number }>`
      SELECT ordinal, CASE WHEN w.balance <= ${Number.MAX_SAFE_INTEGER} THEN w.balance END AS balance, w.entries, w.posted_at, ${NOW} AS now,
               ${owedForRound(operatorId, sql`asked.player_id`, sql`asked.round_id`)} AS owed
      FROM ${VIEWERS.select(own)} asked ${joinWallet(operatorId, sql`asked.player_id`, sql`asked.currency`)}`,
    ),
    PLAY_READ,
  );
  return funds.sort((a, b) => a.ordinal - b.ordinal);
}
