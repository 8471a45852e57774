import { DECK } from '../../engine/card';
import type { GameEvent } from '../../engine/events';
import { applyEvent, emptyFelt, type Felt } from '../../engine/felt';
import { type FeltView, viewOfFelt } from '../../engine/felt-view';
import { ACTIONS } from '../../engine/options';
import { OUTCOMES } from '../../engine/paytable';
import { MAX_SEATS } from '../../engine/rules';
import { type Fields, isObject, type Kind, misfitsIn, oneOf, optional, wholeFrom } from '../shape';

export interface Frame extends FeltView {
  seq: number;
}

const CARD = oneOf(...DECK);
const WHOLE = wholeFrom(0);
const SEAT = oneOf(...Array.from({ length: MAX_SEATS }, (_, i) => i + 1));

/** What each event must hold to be laid on the felt. */
const DRAWABLE = new Map<unknown, Record<string, Kind>>([
  ['bet_placed', { seat: SEAT, amount: WHOLE }],
  ['card_dealt', { card: optional(CARD), seat: optional(SEAT), hand: optional(WHOLE) }],
  ['card_revealed', { card: CARD }],
  ['action_taken', { seat: SEAT, hand: WHOLE, action: oneOf(...ACTIONS), amount: WHOLE }],
  ['hand_settled', { seat: SEAT, hand: WHOLE, outcome: oneOf(...OUTCOMES), amount: WHOLE }],
  ['insurance_settled', { seat: SEAT, amount: WHOLE }],
]);

/** The table after each event. An event that makes no sense leaves the table as it was. */
export function framesOf(events: readonly object[]): Frame[] {
  const felt = emptyFelt();
  return events.map((event, place) => {
    const fields: Fields = isObject(event) ? event : {};
    layOnFelt(felt, fields);
    return { seq: WHOLE.holds(fields.seq) ? (fields.seq as number) : place, ...viewOfFelt(felt) };
  });
}

/** Applies an event that may have been altered, and says whether that could be done. */
export function layOnFelt(felt: Felt, event: Fields): boolean {
  const shape = DRAWABLE.get(event.type);
  if (!shape || misfitsIn(event, shape).length > 0) return false;
  try {
    applyEvent(felt, event as GameEvent);
    return true;
  } catch (error) {
    // It names a seat or a hand that is not on the table.
    if (error instanceof RangeError) return false;
    throw error;
  }
}
