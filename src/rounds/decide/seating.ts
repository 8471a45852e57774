import type { Terms } from '../../evidence/record';
import { invalidField, Refusal } from '../../platform/refusal';
import { freeSeatsOf } from '../../tables/terms';
import type { Bet } from '../round-request.dto';
import type { StoredRound } from '../stored/stored-round';

/** Checks bets against the table, and gives each one without a seat the lowest that is free. */
export function seatBets(
  bets: readonly Bet[],
  terms: Terms,
  { id: roundId, players }: Pick<StoredRound, 'id' | 'players'>,
): Required<Bet>[] {
  const named = bets.flatMap(({ seat }) => seat ?? []);
  if (new Set(named).size < named.length) throw invalidField('bets', 'must not name a seat twice');
  checkAgainstTerms(bets, terms);

  const taken = players.flatMap(({ seats }) => seats);
  const clash = named.find((seat) => taken.includes(seat));
  if (clash) throw new Refusal('seat_taken', `Seat ${clash} is taken for this round.`, { roundId });
  const free = freeSeatsOf(terms, [...taken, ...named]);
  return bets
    .map(({ seat = free.shift(), amount }) => {
      if (!seat)
        throw new Refusal('seat_taken', 'Too few seats are free for this round.', { roundId });
      return { seat, amount };
    })
    .sort((a, b) => a.seat - b.seat);
}

function checkAgainstTerms(bets: readonly Bet[], terms: Terms): void {
  const { seats, maxSeatsPerPlayer, minBet, maxBet, betStep } = terms;
  const invalid = (detail: string) => new Refusal('invalid_bet', detail);
  if (bets.length > maxSeatsPerPlayer) {
    throw invalid(`A player may bet on at most ${maxSeatsPerPlayer} of this table's seats.`);
  }
  for (const { seat = 1, amount } of bets) {
    if (seat > seats) throw invalid(`This table has no seat ${seat}: its last is ${seats}.`);
    if (amount < minBet || amount > maxBet) {
      throw invalid(`A bet must be from ${minBet} to ${maxBet}, not ${amount}.`);
    }
    if (amount % betStep !== 0)
      throw invalid(`A bet must be a multiple of ${betStep}, not ${amount}.`);
  }
}
