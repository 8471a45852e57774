import { type Hashes, type SeatSeed, seatSeedsOf } from '../game/fairness';
import type { EntryOf } from './books';
import { toBase64 } from './bytes';
import { canonicalJson } from './leaf';
import type { RecordedEvent, RecordedPlayer, Terms } from './record';

// What a server signs for a player or a cashier. An origin has no spaces and a receipt's first line has, so a receipt cannot pass for a checkpoint.

/** One version of a round, as all at its table see it. */
export interface RoundSnapshot {
  id: string;
  tableId: string;
  gameId: string;
  currency: string;
  /** Null at a shared table, whose players all get the same receipt. */
  playerId: string | null;
  serverSeedHash: string;
  nextServerSeedHash: string;
  seatSeeds: SeatSeed[];
  rulesHash: string;
  events: RecordedEvent[];
}

type Played = Omit<RoundSnapshot, 'playerId' | 'seatSeeds' | 'rulesHash'> & {
  players: Pick<RecordedPlayer, 'playerId' | 'seats' | 'clientSeed'>[];
};

const ROUND_RECEIPT = 'ventuno round receipt v1';
export const TRANSFER_RECEIPT = 'ventuno transfer receipt v1';

export const digestOf = (hashes: Hashes, value: object): string =>
  toBase64(hashes.sha256(canonicalJson(value)));

/** Only the auditor may see which session took a decision. */
export const withoutSession = (event: RecordedEvent): RecordedEvent =>
  event.sessionId === undefined ? event : { ...event, sessionId: undefined };

export const snapshotOf = (
  round: Played,
  mode: Terms['mode'],
  rulesHash: string,
): RoundSnapshot => ({
  id: round.id,
  tableId: round.tableId,
  gameId: round.gameId,
  currency: round.currency,
  playerId: mode === 'solo' ? (round.players[0]?.playerId ?? null) : null,
  serverSeedHash: round.serverSeedHash,
  nextServerSeedHash: round.nextServerSeedHash,
  seatSeeds: seatSeedsOf(round.players),
  rulesHash,
  events: round.events.map(withoutSession),
});

/** The same round when it had only `count` events. A seed comes with its seat's bet. */
export function snapshotAt(snapshot: RoundSnapshot, count: number): RoundSnapshot {
  const events = snapshot.events.slice(0, count);
  const seatSeeds = snapshot.seatSeeds.filter(({ seat }) => seatsWithBets(events).includes(seat));
  return { ...snapshot, events, seatSeeds };
}

export const seatsWithBets = (events: readonly RecordedEvent[]): number[] =>
  events.flatMap((event) => (event.type === 'bet_placed' ? event.seat : []));

export const hasEnded = ({ events }: RoundSnapshot): boolean =>
  events.some(({ type }) => type === 'round_settled' || type === 'round_voided');

export const seedsLineOf = ({ seatSeeds }: RoundSnapshot): string =>
  seatSeeds.map(({ seat, clientSeed }) => `${seat}:${clientSeed ?? ''}`).join(' ');

export const roundReceiptText = (
  hashes: Hashes,
  origin: string,
  snapshot: RoundSnapshot,
): string => `${ROUND_RECEIPT}
log ${origin}
round ${snapshot.id}
table ${snapshot.tableId} ${snapshot.gameId} ${snapshot.currency}
player ${JSON.stringify(snapshot.playerId)}
commitment ${snapshot.serverSeedHash}
next ${snapshot.nextServerSeedHash}
seeds ${seedsLineOf(snapshot)}
rules ${snapshot.rulesHash}
events ${snapshot.events.length} ${digestOf(hashes, snapshot.events)}
`;

export type Transferred = Omit<EntryOf<'transfer'>, 'type' | 'inPlay'>;

/** `origin` is that of the books. */
export const transferReceiptText = (
  origin: string,
  transfer: Transferred,
): string => `${TRANSFER_RECEIPT}
log ${origin}
transfer ${transfer.id}
player ${JSON.stringify(transfer.playerId)}
kind ${transfer.kind}
amount ${transfer.amount}
currency ${transfer.currency}
balance ${transfer.balance}
at ${transfer.at}
`;

/** Compares the fields that a receipt signs. */
export const isSameTransfer = (a: Transferred, b: Transferred): boolean =>
  transferReceiptText('', a) === transferReceiptText('', b);
