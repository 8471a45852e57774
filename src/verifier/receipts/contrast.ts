import {
  type Difference,
  snapshotAt,
  hasEnded,
  type RoundSnapshot,
  show,
  type Transferred,
} from '../../evidence';
import { wagerTotalsOf } from '../../game/engine';
import type { SeatSeed } from '../../game/fairness';
import { andFreeChips, describeEvents } from '../output/hand-history';
import { moneyIn } from '../output/money-text';

/** The words for each part of a round, other than its events, that a receipt signs. */
const PARTS: Record<Exclude<Difference['in'], 'events'>, (round: RoundSnapshot) => string> = {
  table: ({ tableId, gameId, currency }) => `table ${tableId}, playing ${gameId} for ${currency}`,
  player: ({ playerId }) => (playerId === null ? 'a shared round' : `a round of ${show(playerId)}`),
  commitment: ({ serverSeedHash }) => `the commitment ${serverSeedHash}`,
  next: ({ nextServerSeedHash }) => `the next commitment ${nextServerSeedHash}`,
  rules: ({ rulesHash }) => `rules whose hash is ${rulesHash}`,
  seeds: ({ seatSeeds }) => seatSeeds.map(seedInWords).join(' and '),
};

/** Says what the player saw, and what `other` has in its place. */
export function contrast(
  seen: RoundSnapshot,
  later: RoundSnapshot,
  difference: Difference,
  other: string,
): string {
  if (difference.in === 'events') {
    const tell = (round: RoundSnapshot) =>
      `${eventOf(round, difference.seq)}, and ${resultOf(round)}`;
    return `at event ${difference.seq} the player saw ${tell(seen)}; ${other} has ${tell(later)}`;
  }
  const tell = (round: RoundSnapshot) =>
    PARTS[difference.in](snapshotAt(round, seen.events.length));
  return `the player saw ${tell(seen)}; ${other} has ${tell(later)}`;
}

function seedInWords({ seat, clientSeed }: SeatSeed): string {
  return `${clientSeed === null ? 'no client seed' : `the client seed ${clientSeed}`} for seat ${seat}`;
}

function eventOf({ events, currency }: RoundSnapshot, seq: number): string {
  const told = describeEvents(events, currency)[seq];
  return told === undefined ? 'no such event' : `"${told}" at ${events[seq]?.at ?? ''}`;
}

export function resultOf(snapshot: RoundSnapshot): string {
  const { staked, paid } = wagerTotalsOf(snapshot.events);
  const money = moneyIn(snapshot.currency);
  return `${money(staked)}${andFreeChips(snapshot.events)} staked${hasEnded(snapshot) ? ` and ${money(paid)} paid` : ' in a round still open'}`;
}

export function transferInWords({ kind, amount, currency, playerId, balance, at }: Transferred) {
  const money = moneyIn(currency);
  return `a ${kind} of ${money(amount)} for ${show(playerId)} at ${at}, leaving ${money(balance)}`;
}
