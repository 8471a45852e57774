import { wagerTotalsOf } from '../game/engine';
import { hasEnded } from './receipt';
import type { RoundRecord } from './record';
import type { SavedRound } from './saved-reply';

/** The seats that a saved reply calls its own, and what the log says of them. */
export interface Claim {
  roundId: string;
  /** Null for the reply of someone who only watched a shared round. It has no seats. */
  playerId: string | null;
  seats: number[];
  currency: string;
  staked: number;
  /** Null if the reply is of an open round. */
  paid: number | null;
}

/** Gives the reason instead if no player had exactly the seats that the reply marks `mine`. The reply must agree with the record. */
export function readClaim(saved: SavedRound, record: RoundRecord): Claim | string {
  const { id: roundId, ownSeats: seats, currency, events } = saved;
  const owner = record.players.find((player) => player.seats.join() === seats.join());
  if (!owner && seats.length > 0)
    return `it marks ${nameOfSeats(seats)} as mine, but no player had exactly that`;
  const { staked, paid } = wagerTotalsOf(events, seats);
  const playerId = owner?.playerId ?? null;
  return { roundId, playerId, seats, currency, staked, paid: hasEnded(saved) ? paid : null };
}

/** Adds a claim to those of one round. Each player keeps only the claim of their latest reply. */
export function mergeClaim(claims: Claim[], claim: Claim): Claim[] {
  const known = claims.find(({ playerId }) => playerId === claim.playerId);
  const isLater = !known || (known.paid === null && claim.staked >= known.staked);
  return isLater ? [...claims.filter((other) => other !== known), claim] : claims;
}

export const nameOfSeats = (seats: readonly number[]): string =>
  `${seats.length === 1 ? 'seat' : 'seats'} ${seats.join(', ')}`;

export function describeClaim(claim: Claim, money: (amount: number) => string): string {
  const { playerId, seats, staked, paid } = claim;
  if (playerId === null) return 'no seat and no money, as for someone who only watched';
  const result = paid === null ? 'while the round was open' : `and ${money(paid)} paid`;
  return `${nameOfSeats(seats)} of the player ${JSON.stringify(playerId)}, with ${money(staked)} staked ${result}`;
}
