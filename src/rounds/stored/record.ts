import { takingsOf } from '../../engine/takings';
import type { RoundRecord } from '../../evidence/record';
import { byLowestSeat } from '../../fairness/seeds';
import type { Pinned } from '../../tables/table-version.entity';
import type { StoredRound } from './stored-round';

/** The record of a round that may still be open, and then has no end and no seed. */
export type RecordSoFar = Omit<RoundRecord, 'status' | 'endedAt' | 'serverSeed'> &
  Pick<StoredRound, 'status' | 'endedAt' | 'serverSeed'>;

/** What is hashed when a round ends, and what is built from its rows ever after. It must not change. */
export const recordOf = (round: StoredRound, { rules, terms }: Pinned): RecordSoFar => ({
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

const playersOf = ({ players, events }: StoredRound) =>
  players
    .toSorted(byLowestSeat)
    .map(({ playerId, sessionId, seats, clientSeed, staked, paid }) => ({
      playerId,
      sessionId,
      seats,
      clientSeed,
      ...(staked === null || paid === null ? takingsOf(events, seats) : { staked, paid }),
    }));

export const endedRecordOf = (round: StoredRound, pinned: Pinned) =>
  recordOf(round, pinned) as RoundRecord;
