import type { Fields } from '../game/engine';
import type { RoundSnapshot } from './receipt';
import { type Authentic, type Checker, readRoundReceipt } from './receipt-check';
import { shapeOf } from './replay/event-shapes';

// An SDK that reads a reply and saves it again spells the same values in its own way. This file undoes
// that. The signature is then checked on the result, so a reply that says something else still fails.

/** The parts of a `Round` reply that an SDK may spell differently. */
interface Saved {
  endedAt?: unknown;
  events: Fields[];
  fairness: { seatSeeds: Fields[] };
  seats: { insurance?: Fields; sideBets?: Fields[]; hands: Fields[] }[];
}

const SAVE_THE_BODY = 'save the body as the server sent it';

export interface SavedRound extends RoundSnapshot {
  /** The seats that the reply marks `mine`. At a shared table the receipt does not cover them. */
  ownSeats: number[];
}

/** Like `readRoundReceipt`, for a reply from a file. */
export function readSavedReceipt(checker: Checker, reply: Fields): Authentic<SavedRound> {
  const signed = readInAnySpelling(checker, reply);
  if (typeof signed === 'string') return signed;
  const seats = reply.seats as { seat: number; mine: boolean }[];
  return { ...signed, ownSeats: seats.flatMap(({ seat, mine }) => (mine ? seat : [])) };
}

function readInAnySpelling(checker: Checker, reply: Fields): Authentic<RoundSnapshot> {
  const asSaved = readRoundReceipt(checker, reply);
  if (typeof asSaved !== 'string') return asSaved;
  if ('table_id' in reply) return `its fields were renamed, as in table_id: ${SAVE_THE_BODY}`;
  const restored = restore(reply);
  if (!restored) return asSaved;
  if (restored.events.some(({ at }) => !isExactTime(at)))
    return `the time of an event has lost its form or its offset: ${SAVE_THE_BODY}`;
  const signed = readRoundReceipt(checker, restored);
  const isRespelt = JSON.stringify(restored.events) !== JSON.stringify(reply.events);
  if (typeof signed !== 'string' || !isRespelt) return signed;
  return `${signed}. An SDK seems to have saved it again, and may have renamed or dropped a field, or changed a time: ${SAVE_THE_BODY}`;
}

/** Gives null if the reply lacks the parts of a round. */
function restore(reply: Fields) {
  try {
    const saved = JSON.parse(JSON.stringify(reply, withoutUnset)) as Saved;
    const withResult = (wager: Fields) => ({ outcome: null, payout: null, ...wager });
    return {
      ...saved,
      endedAt: restoreTime(saved.endedAt ?? null),
      events: saved.events.map(restoreEvent),
      fairness: {
        serverSeed: null,
        ...saved.fairness,
        seatSeeds: saved.fairness.seatSeeds.map((seed) => ({ clientSeed: null, ...seed })),
      },
      seats: saved.seats.map((seat) => ({
        ...seat,
        insurance: seat.insurance ? { payout: null, ...seat.insurance } : null,
        sideBets: seat.sideBets?.map(withResult) ?? [],
        hands: seat.hands.map(withResult),
      })),
    };
  } catch {
    return null;
  }
}

const NIL_UUID = '00000000-0000-0000-0000-000000000000';

/** Drops what an SDK writes for a field that was absent. */
const withoutUnset = (name: string, value: unknown): unknown =>
  value === null || (name === 'grantId' && value === NIL_UUID) ? undefined : value;

const isEmpty = (value: unknown) => value === 0 || (Array.isArray(value) && value.length === 0);

/** C# writes 0 for each number that the event did not have, and Java may write an empty list. */
function restoreEvent(event: Fields): Fields {
  const { counter, drawn = {} } = shapeOf(event);
  const own = ['seq', counter, ...Object.keys(drawn)];
  // Seats are numbered from 1, so this is the dealer's card.
  const isAbsent = (name: string) =>
    !own.includes(name) || (event.seat === 0 && (name === 'seat' || name === 'hand'));
  const kept = Object.entries(event).filter(([name, value]) => !isEmpty(value) || !isAbsent(name));
  return { ...Object.fromEntries(kept), at: restoreTime(event.at) };
}

/** A time with any offset, and with nothing but zeros after the milliseconds. */
const TIME = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d{1,3}0{0,6})?)?(Z|[-+]\d\d:?\d\d)$/;

const isExactTime = (value: unknown): value is string =>
  typeof value === 'string' && TIME.test(value) && !Number.isNaN(Date.parse(value));

const restoreTime = (value: unknown): unknown =>
  isExactTime(value) ? new Date(value).toISOString() : value;
