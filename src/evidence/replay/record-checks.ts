import { isBet, type Round, wagerTotalsOf } from '../../game/engine';
import type { Format } from '../formats';
import type { RoundRecord } from '../record';
import { INSTANT, type Mismatch, mismatchesIn, TEXT } from '../shape';
import { differs, type Discrepancy, mismatch } from './discrepancy';
import { HEX_32 } from './play';

const NEXT_SEED = { nextServerSeedHash: HEX_32 };

/** Compares the record's terms, players, status and times with the replayed round. */
export function discrepanciesAround(
  format: Format,
  record: RoundRecord,
  round: Round,
): Discrepancy[] {
  const broken = [
    ...checkBets(format, record, round),
    ...checkSeats(record, round),
    ...checkVoid(record, round),
    ...checkEventStamps(record),
    ...checkPeriod(record),
  ];
  return [
    ...mismatchesIn(record, NEXT_SEED).map((fault) => mismatch('commitment', fault)),
    ...broken.map((fault) => mismatch('actions', fault)),
    ...(record.status === round.status
      ? []
      : [differs('actions', 'status', round.status, record.status)]),
    ...checkTotals(record, round),
  ];
}

function* checkBets(
  format: Format,
  { terms, rules }: RoundRecord,
  round: Round,
): Generator<Mismatch> {
  const { minBet, maxBet, betStep, seats, minSideBet = 0, maxSideBet = 0 } = terms;
  const wholeStep = format.smallestBetStep(rules);
  if (betStep % wholeStep !== 0) {
    yield { field: 'terms.betStep', expected: `a multiple of ${wholeStep}`, stored: betStep };
  }
  for (const [seq, event] of round.events.entries()) {
    if (!isBet(event)) break;
    const { seat, amount } = event;
    if (event.type === 'side_bet_placed') {
      const expected = `a side bet from ${minSideBet} to ${maxSideBet}`;
      if (amount < minSideBet || amount > maxSideBet)
        yield { field: `events[${seq}].amount`, expected, stored: amount };
      continue;
    }
    if (seat > seats) {
      yield { field: `events[${seq}].seat`, expected: `a seat from 1 to ${seats}`, stored: seat };
    }
    if (amount < minBet || amount > maxBet || amount % betStep !== 0) {
      const expected = `a bet from ${minBet} to ${maxBet} in steps of ${betStep}`;
      yield { field: `events[${seq}].amount`, expected, stored: amount };
    }
  }
}

/** Every seat with a bet belongs to exactly one player, and no other seat to any. */
function* checkSeats({ terms, players }: RoundRecord, round: Round): Generator<Mismatch> {
  const unclaimed = new Set(round.felt.seats.map(({ seat }) => seat));
  const playerIds = new Set<string>();
  let lowestBefore = 0;
  if (terms.mode === 'solo' && players.length > 1) {
    yield { field: 'players.length', expected: 'one at a solo table', stored: players.length };
  }
  for (const [i, { playerId, seats }] of players.entries()) {
    const field = `players[${i}].seats`;
    if (playerIds.has(playerId)) {
      yield { field: `players[${i}].playerId`, expected: 'each player once', stored: playerId };
    }
    playerIds.add(playerId);
    if (seats.filter((seat) => unclaimed.delete(seat)).length < Math.max(seats.length, 1)) {
      yield { field, expected: 'seats that have a bet and no other player', stored: seats };
    }
    if (seats.length > terms.maxSeatsPerPlayer) {
      yield { field, expected: `no more seats than ${terms.maxSeatsPerPlayer}`, stored: seats };
    }
    if (seats.some((seat, place) => seat < (seats[place - 1] ?? lowestBefore))) {
      yield { field, expected: 'rising seats, and players by their lowest', stored: seats };
    }
    lowestBefore = seats[0] ?? lowestBefore;
  }
  for (const seat of unclaimed) {
    yield { field: 'players', expected: `a player for the bet on seat ${seat}`, stored: undefined };
  }
}

function* checkVoid(record: RoundRecord, { status }: Round): Generator<Mismatch> {
  if ((status === 'void') === (record.void !== null)) return;
  const expected = status === 'void' ? 'who voided the round and why' : 'null in a settled round';
  yield { field: 'void', expected, stored: record.void };
}

/** The order of times is not checked, since the database's clock may step back. */
function* checkEventStamps({ events }: RoundRecord): Generator<Mismatch> {
  let checkedTime: string | undefined;
  for (const [seq, event] of events.entries()) {
    const { at, sessionId } = event;
    if (checkedTime === undefined || at !== checkedTime) {
      if (INSTANT.holds(at)) checkedTime = at;
      else yield { field: `events[${seq}].at`, expected: INSTANT.name, stored: at };
    }
    const isPlayers = event.type === 'action_taken' && event.by === 'player';
    if (isPlayers ? !TEXT.holds(sessionId) : sessionId !== undefined) {
      const expected = isPlayers ? 'the session that acted' : 'nothing';
      yield { field: `events[${seq}].sessionId`, expected, stored: sessionId };
    }
  }
}

/** Reports and filters use `startedAt` and `endedAt`, but a receipt signs only the events' times. So the two must agree. */
function* checkPeriod(record: RoundRecord): Generator<Mismatch> {
  const { events } = record;
  for (const [field, event, which] of [
    ['startedAt', events[0], 'first'],
    ['endedAt', events.at(-1), 'last'],
  ] as const) {
    if (record[field] !== event?.at)
      yield { field, expected: `the time of the ${which} event`, stored: record[field] };
  }
}

function* checkTotals({ players }: RoundRecord, round: Round): Generator<Discrepancy> {
  for (const [i, player] of players.entries()) {
    const due = wagerTotalsOf(round.events, player.seats);
    for (const field of ['staked', 'paid'] as const) {
      if (player[field] === due[field]) continue;
      yield differs('payouts', `players[${i}].${field}`, due[field], player[field]);
    }
  }
}
