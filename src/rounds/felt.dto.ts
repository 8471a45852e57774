import type { EventField } from '../evidence';
import {
  ACTIONS,
  EVENT_TYPES,
  HAND_RESULTS,
  SIDE_BET_LINES,
  SIDE_BET_OUTCOMES,
} from '../game/engine';
import { optional, orNull, Out } from '../infra/http';
import {
  flag,
  list,
  money,
  object,
  oneOfGrowing,
  small,
  text,
  time,
  uuid,
} from '../infra/validation';
import { sideBetKind } from '../tables';

const card = text('AS');
const outcome = oneOfGrowing(HAND_RESULTS);
export const action = oneOfGrowing(ACTIONS);

class Cards {
  @Out(list(card), 'Face-up cards: a rank of `A 2 … 9 T J Q K`, then a suit of `S H D C`.')
  cards!: string[];
  @Out(small(15), 'The total. One ace counts as 11 if the total stays within 21.') total!: number;
  @Out(flag, 'An ace counts as 11.') soft!: boolean;
}

export class Dealer extends Cards {
  @Out(flag, 'A hole card lies face down.') hasHiddenCard!: boolean;
}

class Hand extends Cards {
  @Out(money, 'The hand’s stake, including a double.') stake!: number;
  @Out(outcome, 'The result. Null until the round ends.', orNull) outcome!: string | null;
  @Out(money, 'The payout, including the stake. Null until the round ends.', orNull) payout!:
    number | null;
}

class Insurance {
  @Out(money, 'Half the bet.') stake!: number;
  @Out(money, 'The payout, including the stake. Null until the round ends.', orNull) payout!:
    number | null;
}

export class SideBet {
  @Out(sideBetKind, 'The kind of side bet.') kind!: string;
  @Out(money, 'The stake.') stake!: number;
  @Out(oneOfGrowing(SIDE_BET_OUTCOMES), 'The result. Null until the deal.', orNull) outcome!:
    string | null;
  @Out(
    money,
    'The payout, including the stake. It is null until the deal, and is paid when the round ends.',
    orNull,
  )
  payout!: number | null;
}

export class FeltSeat {
  @Out(small(1), 'The seat. Seats count from 1 at the dealer’s left.') seat!: number;
  @Out(money, 'The first bet.') bet!: number;
  @Out(uuid, 'The bet is a free chip from this grant. Absent for a cash bet.', optional)
  grantId?: string;
  @Out(object(Insurance), 'Null unless the player insured.', orNull) insurance!: Insurance | null;
  @Out(list(object(SideBet)), 'The seat’s side bets, in the game’s order.') sideBets!: SideBet[];
  @Out(list(object(Hand)), 'The seat’s hands, from the left. A split adds a hand.') hands!: Hand[];
}

/** It does not compile while an event has a field that this does not describe. */
export class RoundEvent implements Described<RoundEvent> {
  @Out(small(0), 'Counts the round’s events from 0.') seq!: number;
  @Out(oneOfGrowing(EVENT_TYPES), 'What happened.') type!: string;
  @Out(time, 'When it happened.') at!: string;
  @Out(small(0), 'A card’s position in the shoe, from 0.', optional) position?: number;
  @Out(card, 'The card. Absent when a hole card is dealt.', optional) card?: string;
  @Out(list(card), 'Only in a sandbox: the chosen cards that the shoe begins with.', optional)
  cards?: readonly string[];
  @Out(small(0), 'The decision’s number.', optional) step?: number;
  @Out(small(1), 'The seat. Absent for the dealer.', optional) seat?: number;
  @Out(small(0), 'The seat’s hand, from 0 at the left.', optional) hand?: number;
  @Out(action, 'The decision.', optional) action?: string;
  @Out(sideBetKind, 'The side bet.', optional) kind?: string;
  @Out(
    oneOfGrowing([...HAND_RESULTS, ...SIDE_BET_LINES]),
    'How a hand or side bet ended.',
    optional,
  )
  outcome?: string;
  @Out(money, 'A bet, an action’s cost, or a payout.', optional) amount?: number;
  @Out(oneOfGrowing(['player', 'timeout']), 'Who decided.', optional) by?: string;
  @Out(uuid, 'The bet is a free chip from this grant, and took no cash.', optional)
  grantId?: string;
}

type Described<View> = Record<Exclude<EventField, 'sessionId' | keyof View>, unknown>;
