import {
  ACTIONS,
  DECK,
  type EventOf,
  type Fields,
  type GameEvent,
  HAND_RESULTS,
  MAX_SEATS,
  SIDE_BET_KINDS,
  SIDE_BET_OUTCOMES,
} from '../../game/engine';
import { type Expectation, listOf, oneOf, optional, type Shape, TEXT, wholeFrom } from '../shape';
import type { ReplayCheck } from './discrepancy';

/** How an event that may have been altered is read. */
interface EventShape<Drawn extends Shape = Shape> {
  /** The check that fails when it is wrong. */
  check: ReplayCheck;
  /** What it must hold to be laid on the felt. Absent if it leaves the felt as it is. */
  drawn?: Drawn;
  /** The fields that it must have for its command to be replayed. Absent if it records no command. */
  command?: Shape;
  /** The field that counts events of its kind. */
  counter?: 'position' | 'step';
}

type NotDrawn = 'type' | 'position' | 'step' | 'by';

/** Typed from `GameEvent`, so that a forgotten event or field does not compile. */
type EventShapes = {
  [Type in GameEvent['type']]: EventShape<
    Record<Exclude<keyof EventOf<Type>, NotDrawn>, Expectation>
  >;
};

const card = oneOf(...DECK);
const seat = oneOf(...Array.from({ length: MAX_SEATS }, (_, i) => i + 1));
const hand = wholeFrom(0);
const amount = wholeFrom(0);
const kind = oneOf(...SIDE_BET_KINDS);
const sideResult = { seat, kind, outcome: oneOf(...SIDE_BET_OUTCOMES), amount };

const SHAPES: EventShapes = {
  bet_placed: {
    check: 'actions',
    drawn: { seat, amount, grantId: optional(TEXT) },
    command: { seat: wholeFrom(1), amount: wholeFrom(1), grantId: optional(TEXT) },
  },
  shoe_stacked: { check: 'cards', command: { cards: listOf(card, 'a list of cards') } },
  card_dealt: {
    check: 'cards',
    counter: 'position',
    drawn: { card: optional(card), seat: optional(seat), hand: optional(hand) },
  },
  card_revealed: { check: 'cards', counter: 'position', drawn: { card } },
  action_taken: {
    check: 'actions',
    counter: 'step',
    drawn: { seat, hand, action: oneOf(...ACTIONS), amount },
    command: { action: TEXT, by: oneOf('player', 'timeout') },
  },
  hand_settled: {
    check: 'payouts',
    drawn: { seat, hand, outcome: oneOf(...HAND_RESULTS), amount },
  },
  insurance_settled: { check: 'payouts', drawn: { seat, amount } },
  side_bet_placed: {
    check: 'actions',
    drawn: { seat, kind, amount },
    command: { seat: wholeFrom(1), kind, amount: wholeFrom(1) },
  },
  side_bet_decided: { check: 'payouts', drawn: sideResult },
  side_bet_settled: { check: 'payouts', drawn: sideResult },
  round_settled: { check: 'actions' },
  round_voided: { check: 'actions' },
};

const BY_TYPE = new Map<unknown, EventShape>(Object.entries(SHAPES));
const UNKNOWN: EventShape = { check: 'actions' };

export const shapeOf = ({ type }: Fields): EventShape => BY_TYPE.get(type) ?? UNKNOWN;
