import type { Terms } from '../../evidence';
import { type Rules, type SeatBet, sideBetIn } from '../../game/engine';
import { invalidField, Refusal } from '../../infra/common';
import { freeSeatsOf, type TableConfig } from '../../tables';
import type { Bet } from '../round-request.dto';
import type { StoredRound } from '../stored/stored-round';

const invalid = (detail: string) => new Refusal('invalid_bet', detail);

/** Checks bets against the table, and gives each one without a seat the lowest that is free. */
export function seatBets(
  bets: readonly Bet[],
  { rules, terms }: TableConfig,
  { id: roundId, players }: Pick<StoredRound, 'id' | 'players'>,
): SeatBet[] {
  const named = bets.flatMap(({ seat }) => seat ?? []);
  if (new Set(named).size < named.length) throw invalidField('bets', 'must not name a seat twice');
  checkAgainstTerms(bets, terms);
  bets.forEach((bet, index) => checkSideBets(bet, `bets[${index}]`, rules, terms));

  const taken = players.flatMap(({ seats }) => seats);
  const clash = named.find((seat) => taken.includes(seat));
  if (clash) throw new Refusal('seat_taken', `Seat ${clash} is taken for this round.`, { roundId });
  const free = freeSeatsOf(terms, [...taken, ...named]);
  return bets
    .map(({ seat = free.shift(), amount, grantId, sideBets = [] }) => {
      if (!seat)
        throw new Refusal('seat_taken', 'Too few seats are free for this round.', { roundId });
      const inGameOrder = (rules.sideBets ?? []).flatMap(({ kind }) =>
        sideBets.flatMap((asked) => (asked.kind === kind ? { kind, amount: asked.amount } : [])),
      );
      return { seat, amount, grantId, sideBets: inGameOrder };
    })
    .sort((a, b) => a.seat - b.seat);
}

function checkAgainstTerms(bets: readonly Bet[], terms: Terms): void {
  const { seats, maxSeatsPerPlayer, minBet, maxBet, betStep } = terms;
  if (bets.length > maxSeatsPerPlayer) {
    throw invalid(`A player may bet on at most ${maxSeatsPerPlayer} of this table's seats.`);
  }
  for (const { seat = 1, amount } of bets) {
    if (seat > seats) throw invalid(`This table has no seat ${seat}. Its last seat is ${seats}.`);
    if (amount < minBet || amount > maxBet) {
      throw invalid(`A bet must be from ${minBet} to ${maxBet}, not ${amount}.`);
    }
    if (amount % betStep !== 0)
      throw invalid(`A bet must be a multiple of ${betStep}, not ${amount}.`);
  }
}

function checkSideBets({ sideBets = [] }: Bet, path: string, rules: Rules, terms: Terms): void {
  const { minSideBet = 0, maxSideBet = 0 } = terms;
  for (const [index, { kind, amount }] of sideBets.entries()) {
    if (!sideBetIn(rules, kind)) {
      const offered = rules.sideBets?.map((rule) => rule.kind).join(' and ') ?? 'none';
      throw invalid(`This game has no side bet ${kind}: it has ${offered}.`);
    }
    if (sideBets.findIndex((other) => other.kind === kind) < index)
      throw invalidField(`${path}.sideBets`, `must not name ${kind} twice`);
    if (amount < minSideBet || amount > maxSideBet)
      throw invalid(
        `The side bet ${kind} must be from ${minSideBet} to ${maxSideBet}, not ${amount}.`,
      );
  }
}
