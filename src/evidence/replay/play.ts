import {
  type Fields,
  type GameEvent,
  IllegalCommand,
  replayCommands,
  type Round,
  type Rules,
} from '../../game/engine';
import { commitmentTo, fromHex, type Hashes, HEX_32_PATTERN } from '../../game/fairness';
import type { Format } from '../formats';
import { listOf, matching, type Mismatch, mismatchesIn, OBJECT, oneOf, TEXT } from '../shape';
import { compareEvents } from './compare-events';
import {
  differs,
  type Discrepancy,
  mismatch,
  REPLAY_CHECKS,
  type ReplayResult,
} from './discrepancy';
import { shapeOf } from './event-shapes';

/** As much of an ended round as each of its players can see. */
export interface Play {
  rules: Rules;
  serverSeedHash: string;
  serverSeed: string;
  clientSeeds: readonly string[];
  events: readonly object[];
}

export const HEX_32 = matching(HEX_32_PATTERN, '64 lower-case hex digits');

/** The checks that need a replay of the round. */
const PLAYED_CHECKS = REPLAY_CHECKS.filter((check) => check !== 'commitment');

const SEED = { serverSeed: HEX_32 };
const INPUTS = {
  rules: OBJECT,
  clientSeeds: listOf(TEXT, 'a list of client seeds'),
  events: listOf(OBJECT, 'a list of events'),
};

/** Plays the seeds and decisions afresh. `round` is the result, if that reached the end. */
export function examinePlay(
  hashes: Hashes,
  format: Format,
  play: Play,
): ReplayResult & { round?: Round } {
  const [badSeed] = mismatchesIn(play, SEED);
  if (badSeed) {
    const by = mismatch('commitment', badSeed);
    return { discrepancies: [by], stopped: { checks: PLAYED_CHECKS, by } };
  }
  const serverSeed = fromHex(play.serverSeed);
  const commitment = commitmentTo(hashes, serverSeed);
  let discrepancies: Discrepancy[] = [];
  if (commitment !== play.serverSeedHash) {
    discrepancies.push(differs('commitment', 'serverSeedHash', commitment, play.serverSeedHash));
  }

  let obstacle = mismatchesIn(play, INPUTS)[0] ?? mismatchInRules(format, { ...play.rules });
  if (!obstacle) {
    const { rules, clientSeeds } = play;
    const events = play.events as readonly Fields[];
    const round = format.newRound(rules, format.shoeOf(hashes, { serverSeed, clientSeeds }, rules));
    obstacle = replayEvents(format, round, events);
    discrepancies = discrepancies.concat(compareEvents(round.events, events, !obstacle));
    if (!obstacle) return { discrepancies, round };
  }
  const by = mismatch('actions', obstacle);
  return { discrepancies: [...discrepancies, by], stopped: { checks: PLAYED_CHECKS, by } };
}

function mismatchInRules(format: Format, rules: Fields): Mismatch | undefined {
  const [fault] = format.faultsIn(rules);
  if (!fault) return undefined;
  const expected = `valid rules (${fault.message})`;
  return { field: `rules.${fault.field}`, expected, stored: rules[fault.field] };
}

/** Returns what kept the round from its end, if anything did. */
function replayEvents(
  format: Format,
  round: Round,
  events: readonly Fields[],
): Mismatch | undefined {
  for (const [place, event] of events.entries()) {
    // Whatever follows the end is reported as an event too many.
    if (round.isOver) return undefined;
    const refusal = replayEvent(format, round, event);
    if (!refusal) continue;
    const seq = Number.isInteger(event.seq) ? (event.seq as number) : place;
    return { ...refusal, field: `events[${seq}]${refusal.field}` };
  }
  if (round.isOver) return undefined;
  const expected = round.turn ? `the decision at step ${round.turn.step}` : 'a deal or a void';
  const seq = round.events.length;
  return { field: `events[${seq}]`, expected, stored: events.find((event) => event.seq === seq) };
}

function replayEvent(format: Format, round: Round, event: Fields): Mismatch | undefined {
  const shape = shapeOf(event).command;
  const malformed = shape && mismatchesIn(event, shape, '.')[0];
  if (malformed) return malformed;
  if (event.grantId !== undefined && !format.hasFreeChips)
    return {
      field: '.grantId',
      expected: `nothing in format ${format.number}`,
      stored: event.grantId,
    };
  if (event.type === 'action_taken' && round.turn) {
    const allowed =
      event.by === 'timeout'
        ? [format.timeoutAction(round.turn)]
        : round.turn.options.map(({ action }) => action);
    if (!(allowed as unknown[]).includes(event.action)) {
      return { field: '.action', expected: oneOf(...allowed).name, stored: event.action };
    }
  }
  try {
    replayCommands(round, [event as GameEvent]);
    return undefined;
  } catch (error) {
    // The shoe throws a RangeError when altered rules or bets empty it.
    if (!(error instanceof IllegalCommand || error instanceof RangeError)) throw error;
    return { field: '', expected: `what the rules allow (${error.message})`, stored: event };
  }
}
