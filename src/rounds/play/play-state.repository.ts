import { Injectable } from '@nestjs/common';
import { arrayLiteral, Database, Loader, sql, verbatim } from '../../infra/db';
import { LIVENESS } from '../../operators';
import { playerLimitsOf } from '../../players';
import { grantsOf, hasUsedChips } from '../../promotions';
import { IS_TABLE_OPEN, isLogStopped, selectLastRound } from '../../tables';
import {
  appliedDebits,
  joinWallet,
  owedForRound,
  recentBalance,
  WALLET_SNAPSHOT,
  walletAddress,
  walletInUse,
} from '../../wallet';
import { type Command, senderOf, STAKE_KIND_OF } from '../decide/command';
import type { PlayFacts } from '../decide/play-state';
import { INSTANCE_COLUMNS } from '../instances.repository';
import { hasPlayer, isOpenToPlayer } from '../round-sql';
import type { SignedInstance } from '../stored/table-instance.entity';

/** A table instance, and the player who asks about it. No player asks in a timeout or a void. */
export interface PlayKey {
  /** The instance's `playerId`, which is empty at a shared table. */
  ownerId: string;
  tableId: string;
  sessionId: string | null;
  playerId: string | null;
  currency: string | null;
  isStake: boolean;
  isBet: boolean;
  keyHash: string | null;
  /** The grants that a bet names, as an array literal. Null asks for all grants that can still be used. */
  grantIds: string | null;
}

export type PlayRow = SignedInstance & PlayFacts;

/** Only a player with money in play, or who has used a free chip, can have an open round. That spares most bets a look at every shared table. */
const openElsewhere = (operatorId: string) => sql`
  CASE WHEN o.policy @> '{"oneOpenRound": true}'
        AND (EXISTS (SELECT FROM wallets WHERE operator_id = ${operatorId} AND player_id = asked.player_id AND in_play > 0)
             OR ${hasUsedChips(operatorId, sql`asked.player_id`)}) THEN
    (SELECT round_id FROM places r WHERE operator_id = ${operatorId} AND ${isOpenToPlayer(sql`r`, sql`asked.player_id`)}
       AND table_id <> t.id AND round_id IS NOT NULL AND ${hasPlayer(0, sql`asked.player_id`)} LIMIT 1) END`;

/** Postgres spends as long on setting a query up as on running it. A constant `false` leaves out a part that no key needs. */
const isNeeded = (keys: PlayKey[] | undefined, needs: (key: PlayKey) => boolean) =>
  verbatim(String(keys?.some(needs) ?? true));

/**
 * The one query for a player at a table. It reads a `PlayKey` from the columns of `asked`.
 *
 * Each LIMIT keeps Postgres to one look-up by key, whatever it thinks of the tables' sizes.
 */
export const selectPlayRow = (operatorId: string, keys?: PlayKey[]) => sql<PlayRow>`
  SELECT ${INSTANCE_COLUMNS}, ${WALLET_SNAPSHOT}, o.policy, session.*, w.key AS wallet_key, player.*, bet.*,
    CASE WHEN p.wallet_id IS NOT NULL THEN ${appliedDebits(operatorId, sql`p.round_id`)} END AS debits,
    ${walletAddress(operatorId, sql`coalesce(p.wallet_id, bet.wallet_in_use)`)} AS wallet_address,
    CASE WHEN asked.key_hash IS NULL
         THEN ${recentBalance(operatorId, sql`coalesce(bet.wallet_in_use, p.wallet_id)`, sql`asked.player_id`, sql`asked.currency`, sql`w.balance_changed_at`)} END AS recent_balance,
         CASE WHEN coalesce(p.wallet_id, bet.wallet_in_use) IS NULL THEN 0
              ELSE ${owedForRound(operatorId, sql`asked.player_id`, sql`coalesce(p.round_id, p.next_round_id)`)} END AS owed
  FROM places p
  LEFT JOIN LATERAL (SELECT status, policy, suspended FROM operators WHERE id = ${operatorId} LIMIT 1) o ON true
  LEFT JOIN LATERAL (
    SELECT ${LIVENESS}, s.started_at AS session_started_at, s.reality_check_due_at, s.lost AS session_lost
    FROM sessions s WHERE s.operator_id = ${operatorId} AND s.id = asked.session_id LIMIT 1) session ON true
  ${joinWallet(operatorId, sql`asked.player_id`, sql`asked.currency`)}
  LEFT JOIN LATERAL (
    SELECT version AS player_version, last_bet_at, excluded, excluded_until,
           ${playerLimitsOf(operatorId, sql`asked.player_id`, sql`asked.currency`)} AS limited
    FROM players WHERE asked.is_stake AND operator_id = ${operatorId} AND id = asked.player_id LIMIT 1) player ON true
  LEFT JOIN LATERAL (
    SELECT ${IS_TABLE_OPEN} AS is_table_open, ${isLogStopped(operatorId)} AS is_log_stopped,
           ${openElsewhere(operatorId)} AS open_elsewhere, t.version AS latest_version,
           ${walletInUse(operatorId, sql`t.currency`)} AS wallet_in_use,
           (SELECT bets FROM last_bets WHERE operator_id = ${operatorId} AND (player_id, table_id) = (asked.player_id, t.id)) AS last_bets,
           CASE WHEN ${isNeeded(keys, ({ grantIds }) => grantIds !== '{}')}
                THEN ${grantsOf(operatorId, sql`asked.player_id`, sql`asked.grant_ids::uuid[]`)} END AS grants,
           CASE WHEN asked.key_hash IS NOT NULL THEN greatest(w.posted_at, last.last_ended_at) END AS last_moved_at, last.*,
           first.round_id AS first_round_id, first.request_hash AS first_request_hash
    FROM tables t
    LEFT JOIN LATERAL (${selectLastRound(operatorId)}) last ON ${isNeeded(keys, ({ isBet, ownerId }) => isBet && ownerId === '')}
    LEFT JOIN LATERAL (SELECT * FROM ledger WHERE operator_id = ${operatorId} AND key_hash = asked.key_hash LIMIT 1) first ON true
    WHERE asked.is_bet AND t.operator_id = ${operatorId} AND t.id = asked.table_id LIMIT 1) bet ON ${isNeeded(keys, ({ isBet }) => isBet)}
  WHERE p.operator_id = ${operatorId} AND (p.player_id, p.table_id) = (asked.owner_id, asked.table_id)`;

@Injectable()
export class PlayStateRepository {
  private readonly rows: Loader<PlayKey, PlayRow>;

  constructor(database: Database) {
    this.rows = new Loader(
      database,
      {
        ownerId: 'text',
        tableId: 'text',
        sessionId: 'uuid',
        playerId: 'text',
        currency: 'text',
        isStake: 'boolean',
        isBet: 'boolean',
        keyHash: 'hex',
        grantIds: 'text',
      },
      selectPlayRow,
    );
  }

  find(command: Command): Promise<PlayRow | null> {
    const [{ instance }, sender] = [command, senderOf(command)];
    const isBet = command.type === 'bet';
    return this.rows.find(instance.operatorId, {
      ownerId: instance.playerId,
      tableId: instance.tableId,
      sessionId: sender?.sessionId ?? null,
      playerId: sender?.playerId ?? null,
      currency: sender?.currency ?? null,
      isStake: isBet || (command.type === 'action' && STAKE_KIND_OF.has(command.request.action)),
      isBet,
      keyHash: isBet ? command.key.keyHash : null,
      grantIds: arrayLiteral(
        isBet ? command.request.bets.flatMap(({ grantId }) => grantId ?? []) : [],
      ),
    });
  }
}
