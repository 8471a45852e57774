import type { RoundRecord } from '../../evidence';
import { byLowestSeat } from '../../game/fairness';
import type { TableConfig } from '../../tables';
import { type StoredRound, totalsOfPlayer } from './stored-round';

/** The record of a round that may still be open, and then has no end and no seed. */
export type RecordSoFar = Omit<RoundRecord, 'status' | 'endedAt' | 'serverSeed'> &
  Pick<StoredRound, 'status' | 'endedAt' | 'serverSeed'>;

/** What is hashed when a round ends, and what is built from its rows ever after. It must not change. */
export const recordOf = (round: StoredRound, { rules, terms }: TableConfig): RecordSoFar => ({
  format: round.format,
  id: round.id,
  operator: round.operatorId,
  tableId: round.tableId,
  gameId: round.gameId,
  currency: round.currency,
  rules,
  terms,
  status: round.status,
  startedAt: round.startedAt,
  endedAt: round.endedAt,
  serverSeedHash: round.serverSeedHash,
  serverSeed: round.serverSeed,
  nextServerSeedHash: round.nextServerSeedHash,
  players: playersOf(round),
  events: round.events,
  void: round.voidReason === null ? null : { reason: round.voidReason, keyId: round.voidKeyId },
});

const playersOf = (round: StoredRound) =>
  round.players.toSorted(byLowestSeat).map((player) => {
    const { playerId, sessionId, seats, clientSeed } = player;
    return { playerId, sessionId, seats, clientSeed, ...totalsOfPlayer(round, player) };
  });

export const endedRecordOf = (round: StoredRound, config: TableConfig) =>
  recordOf(round, config) as RoundRecord;
