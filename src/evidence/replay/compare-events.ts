import type { Fields, GameEvent } from '../../game/engine';
import { differs, type Discrepancy, type ReplayCheck } from './discrepancy';
import { shapeOf } from './event-shapes';

const checkOf = (event: Fields): ReplayCheck => shapeOf(event).check;

/** The server adds these; the engine knows nothing of them. */
const STAMPS = new Set(['seq', 'at', 'sessionId']);

/**
 * Pairs events by `seq`, so that one lost row is one discrepancy. If the replay stopped short,
 * `isComplete` is false and stored events past its end are not judged.
 */
export function compareEvents(
  replayed: readonly GameEvent[],
  stored: readonly Fields[],
  isComplete: boolean,
): Discrepancy[] {
  const found: Discrepancy[] = [];
  const bySeq = new Map<unknown, Fields>();
  let previous = -1;
  stored.forEach((event, place) => {
    const { seq } = event;
    const isNew = typeof seq === 'number' && Number.isInteger(seq) && seq >= 0 && !bySeq.has(seq);
    if (!isNew || seq < previous) {
      found.push(differs('actions', `events[${place}].seq`, place, seq));
    }
    if (!isNew || (isComplete && seq >= replayed.length)) {
      found.push(differs(checkOf(event), `events[${isNew ? seq : place}]`, undefined, event));
    }
    if (!isNew) return;
    bySeq.set(seq, event);
    previous = seq;
  });
  replayed.forEach((event, seq) => compareEvent(found, seq, event, bySeq.get(seq)));
  return found;
}

function compareEvent(found: Discrepancy[], seq: number, expected: Fields, stored?: Fields): void {
  const check = checkOf(expected);
  if (!stored) {
    found.push(differs(check, `events[${seq}]`, expected, undefined));
    return;
  }
  if (stored.type !== expected.type) {
    for (const name of new Set([check, checkOf(stored)])) {
      found.push(differs(name, `events[${seq}].type`, expected.type, stored.type));
    }
    return;
  }
  for (const field in expected) {
    if (stored[field] === expected[field]) continue;
    found.push(differs(check, `events[${seq}].${field}`, expected[field], stored[field]));
  }
  for (const field in stored) {
    if (Object.hasOwn(expected, field) || STAMPS.has(field) || stored[field] === undefined)
      continue;
    found.push(differs(check, `events[${seq}].${field}`, undefined, stored[field]));
  }
}
