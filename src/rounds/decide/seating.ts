import type { Terms } from '../../evidence';
import { type Rules, type SeatBet, sideBetIn } from '../../game/engine';
import { invalidField, Refusal, type Time } from '../../infra/common';
import { freeSeatsOf, type HeldSeat, heldSeatsOf } from '../../tables';
import type { Bet } from '../round-request.dto';
import type { BettingState } from './play-state';

const invalid = (detail: string) => new Refusal('invalid_bet', detail);

/** The seats that are held for the players of a shared table's last round. A hold ends with the deal. */
export function heldSeatsAt({ config, facts, round }: BettingState): HeldSeat[] {
  const bettors = round.players.map(({ playerId }) => playerId);
  return round.status === 'betting' ? heldSeatsOf(config.terms, facts, bettors) : [];
}

/** Checks bets against the table. A bet without a seat gets a seat that is held for the player, or else the lowest that is free. */
export function seatBets(state: BettingState, playerId: string, bets: readonly Bet[]): SeatBet[] {
  const [{ rules, terms }, { id: roundId, players }] = [state.config, state.round];
  const named = bets.flatMap(({ seat }) => seat ?? []);
  if (new Set(named).size < named.length) throw invalidField('bets', 'must not name a seat twice');
  checkAgainstTerms(bets, terms);
  bets.forEach((bet, index) => checkSideBets(bet, `bets[${index}]`, rules, terms));

  const refuse = (detail: string, retryAt?: Time) =>
    new Refusal('seat_taken', detail, { roundId, retryAt });
  const taken = players.flatMap(({ seats }) => seats);
  const clash = named.find((seat) => taken.includes(seat));
  if (clash) throw refuse(`Seat ${clash} is taken for this round.`);
  const holds = heldSeatsAt(state);
  const forOthers = holds.filter((hold) => hold.playerId !== playerId);
  const held = forOthers.find(({ seat }) => named.includes(seat));
  if (held) throw refuse(`Seat ${held.seat} is held for a player of the last round.`, held.until);

  const isOwn = (seat: number) => Number(holds.some((hold) => hold.seat === seat));
  const free = freeSeatsOf(terms, [...taken, ...named, ...forOthers.map(({ seat }) => seat)]).sort(
    (a, b) => isOwn(b) - isOwn(a),
  );
  const fitsAfterHolds = taken.length + bets.length <= terms.seats;
  return bets
    .map(({ seat = free.shift(), amount, grantId, sideBets = [] }) => {
      if (!seat)
        throw refuse(
          'Too few seats are free for this round.',
          fitsAfterHolds ? forOthers[0]?.until : undefined,
        );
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
