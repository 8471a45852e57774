import type { RecordedEvent, RecordedPlayer } from '../../evidence';
import { wagerTotalsOf } from '../../game/engine';
import type { Time } from '../../infra/common';
import { eventsIn } from './event-lines';
import type { EndedRound, PackedPlayer, PackedWager } from './round.entity';
import type { Commitment, InstanceKey, InstanceState } from './table-instance.entity';

/** A player's totals are stored once the round has ended. */
export type RoundPlayer = Omit<RecordedPlayer, 'staked' | 'paid'> & Partial<RecordedPlayer>;

/** A round as it is read, from either of its two tables. */
export type RoundRow = Omit<EndedRound, 'endedAt' | 'wagers'> & {
  wagers: PackedWager[] | null;
  endedAt: Time | null;
  deadline: Time | null;
};

/** A round as the server works with it, open or ended. */
export interface StoredRound extends Omit<RoundRow, 'players' | 'events' | 'wagers'> {
  players: RoundPlayer[];
  events: RecordedEvent[];
}

export const unpack = (row: RoundRow): StoredRound => ({
  ...row,
  players: unpackPlayers(row.players),
  events: eventsIn(row.events),
});

/** A player whom an edit has left unreadable is skipped, so that a list of rounds still loads. The replay reports the edit. */
export function unpackPlayers(packed: PackedPlayer[] | null): RoundPlayer[] {
  const players = (Array.isArray(packed) ? packed : []).filter(
    (player) => Array.isArray(player) && Array.isArray(player[2]),
  );
  return players.map(([playerId, sessionId, seats, clientSeed, staked, paid]) => ({
    playerId,
    sessionId,
    seats,
    clientSeed,
    staked,
    paid,
  }));
}

export const packPlayers = (players: RoundPlayer[]): PackedPlayer[] =>
  players.map(({ playerId, sessionId, seats, clientSeed, staked, paid }) =>
    staked === undefined
      ? [playerId, sessionId, seats, clientSeed]
      : [playerId, sessionId, seats, clientSeed, staked, paid],
  );

/** The open round of a table instance, as `OPEN_ROUND` gives it in SQL. */
export const roundIn = (instance: InstanceState) =>
  ({
    id: instance.roundId,
    startedAt: instance.startedAt,
    endedAt: null,
    deadline: instance.deadline,
    staked: instance.staked,
    paid: 0,
    format: instance.format,
    tableVersion: instance.tableVersion,
    operatorId: instance.operatorId,
    tableId: instance.tableId,
    gameId: instance.gameId,
    currency: instance.currency,
    status: instance.status,
    walletId: instance.walletId,
    serverSeedHash: instance.serverSeedHash,
    serverSeed: null,
    nextRoundId: instance.nextRoundId,
    nextServerSeedHash: instance.nextServerSeedHash,
    voidReason: null,
    voidKeyId: null,
    players: instance.players,
    events: instance.events ?? '',
    wagers: null,
  }) as RoundRow;

interface OpenRound extends Pick<InstanceState, 'renewed' | 'encryptedSeed' | 'events'> {
  round: StoredRound;
}

/** The next version of a table instance. It is the reverse of `roundIn`, and without a round the instance is idle. */
export const nextInstance = (
  {
    operatorId,
    playerId,
    tableId,
    version,
    format,
  }: InstanceKey & Pick<InstanceState, 'version' | 'format'>,
  { nextRoundId, nextServerSeedHash, nextEncryptedSeed }: Commitment,
  { round, renewed, encryptedSeed, events }: Partial<OpenRound> = {},
): InstanceState => ({
  operatorId,
  playerId,
  tableId,
  version: version + 1,
  format,
  nextRoundId,
  nextServerSeedHash,
  nextEncryptedSeed,
  roundId: round?.id ?? null,
  tableVersion: round?.tableVersion ?? null,
  gameId: round?.gameId ?? null,
  currency: round?.currency ?? null,
  walletId: round?.walletId ?? null,
  status: round?.status ?? null,
  startedAt: round?.startedAt ?? null,
  deadline: round?.deadline ?? null,
  staked: round?.staked ?? null,
  serverSeedHash: round?.serverSeedHash ?? null,
  players: round ? packPlayers(round.players) : null,
  renewed: renewed ?? null,
  encryptedSeed: encryptedSeed ?? null,
  events: events ?? null,
});

export const playerIn = (round: StoredRound, playerId: string): RoundPlayer | undefined =>
  round.players.find((player) => player.playerId === playerId);

export const seatsOf = (round: StoredRound, playerId: string): number[] =>
  playerIn(round, playerId)?.seats ?? [];

/** An ended round has the totals stored. An open round's totals follow from its events. */
export const totalsOfPlayer = ({ events }: StoredRound, { staked, paid, seats }: RoundPlayer) =>
  staked === undefined || paid === undefined ? wagerTotalsOf(events, seats) : { staked, paid };
