import {
  applyEvent,
  emptyFelt,
  type Felt,
  type FeltView,
  type Fields,
  type GameEvent,
  isObject,
  viewOfFelt,
} from '../../game/engine';
import { mismatchesIn, wholeFrom } from '../shape';
import { shapeOf } from './event-shapes';

export interface Frame extends FeltView {
  seq: number;
}

const WHOLE = wholeFrom(0);

/** The table after each event. An event that makes no sense leaves the table as it was. */
export function framesOf(events: readonly object[]): Frame[] {
  const felt = emptyFelt();
  return events.map((event, place) => {
    const fields: Fields = isObject(event) ? event : {};
    tryApplyEvent(felt, fields);
    return { seq: WHOLE.holds(fields.seq) ? (fields.seq as number) : place, ...viewOfFelt(felt) };
  });
}

/** Applies an event that may have been altered, and says whether that could be done. */
export function tryApplyEvent(felt: Felt, event: Fields): boolean {
  const shape = shapeOf(event).drawn;
  if (!shape || mismatchesIn(event, shape).length > 0) return false;
  try {
    applyEvent(felt, event as GameEvent);
    return true;
  } catch (error) {
    // It names a seat or a hand that is not on the table.
    if (error instanceof RangeError) return false;
    throw error;
  }
}
