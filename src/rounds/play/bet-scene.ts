import { RECORD_FORMAT } from '../../evidence/record';
import type { ColumnTypes } from '../../platform/database/row-set';
import { NOW, sql } from '../../platform/database/sql';
import type { Time } from '../../platform/time';
import type { Player } from '../../sessions/player.entity';
import { connectedWallet } from '../../wallet/external/connections';
import type { Commitment, Place } from '../stored/commitment.entity';
import { isOpenAt, type StoredRound } from '../stored/stored-round';

export type BetKey = Place & { playerId: string; keyHash: string };

/** All that a bet is judged on, as of one moment: the player, the place and its commitment. */
export interface BetScene extends Player, Commitment {
  now: Time;
  isOpen: boolean;
  gameId: string;
  currency: string;
  tableVersion: number;
  walletId: string | null;
  balance: number;
  /** The player's last entry, or the end of a shared table's last round if that is later. */
  lastMovedAt: Time | null;
  openRoundId: string | null;
  openRoundVersion: number | null;
  /** Of the bet that already has this idempotency key. */
  firstRoundId: string | null;
  firstRequestHash: string | null;
}

export const BET_KEYS: ColumnTypes<BetKey> = {
  operatorId: 'text',
  tableId: 'text',
  holder: 'text',
  playerId: 'text',
  keyHash: 'hex',
};

export const BET_SCENE = sql<BetScene>`
  SELECT p.*, c.table_id, c.holder, c.round_id, c.server_seed_hash, c.encrypted_seed, ${NOW} AS now,
         t.status = 'open' AND o.status = 'open' AS is_open, t.game_id, t.currency, t.version AS table_version,
         ${connectedWallet('t.operator_id', 't.currency')} AS wallet_id,
         coalesce(w.balance, 0) AS balance,
         greatest(w.posted_at, (SELECT max(ended_at) FROM rounds WHERE asked.holder = ''
                                AND (operator_id, table_id) = (asked.operator_id, asked.table_id))) AS last_moved_at,
         r.id AS open_round_id, r.version AS open_round_version,
         first.round_id AS first_round_id, first.request_hash AS first_request_hash
  FROM players p
  JOIN operators o ON o.id = asked.operator_id
  JOIN tables t ON (t.operator_id, t.id) = (asked.operator_id, asked.table_id)
  JOIN commitments c ON (c.operator_id, c.table_id, c.holder) = (asked.operator_id, asked.table_id, asked.holder)
  LEFT JOIN wallets w ON (w.operator_id, w.player_id, w.currency) = (p.operator_id, p.id, t.currency)
  LEFT JOIN rounds r ON ${isOpenAt('asked')}
  LEFT JOIN ledger_entries first ON first.key_hash = asked.key_hash
  WHERE (p.operator_id, p.id) = (asked.operator_id, asked.player_id)`;

/** The round that the place is committed to, before its first bet. */
export const unopenedRound = (scene: BetScene, next: Commitment, at: Time): StoredRound => ({
  id: scene.roundId,
  operatorId: scene.operatorId,
  tableId: scene.tableId,
  holder: scene.holder,
  tableVersion: scene.tableVersion,
  gameId: scene.gameId,
  currency: scene.currency,
  walletId: scene.walletId,
  format: RECORD_FORMAT,
  version: 0,
  status: 'betting',
  startedAt: at,
  endedAt: null,
  deadline: null,
  claimedUntil: null,
  renewed: false,
  staked: 0,
  paid: 0,
  serverSeedHash: scene.serverSeedHash,
  encryptedSeed: scene.encryptedSeed,
  mac: null,
  serverSeed: null,
  nextRoundId: next.roundId,
  nextServerSeedHash: next.serverSeedHash,
  voidReason: null,
  voidKeyId: null,
  players: [],
  events: [],
});
