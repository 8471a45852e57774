import { feltAfter, type GameEvent, viewOfFelt } from '../../../game/engine';
import type { RoundEvent } from '../../api/types';

/** A hand, or the dealer's cards if there is no seat. */
export interface NamedTotal {
  seat?: number;
  /** Absent unless the seat has split. */
  hand?: number;
  total: number;
  soft: boolean;
  cardCount: number;
}

/** The total of one hand after these events. */
export function totalAfter(
  events: readonly RoundEvent[],
  { seat, hand = 0 }: { seat?: number; hand?: number },
): NamedTotal {
  const { dealer, seats } = viewOfFelt(feltAfter(events as readonly GameEvent[]));
  const hands = seats.find((each) => each.seat === seat)?.hands ?? [];
  const { total, soft, cards } = hands[hand] ?? dealer;
  return { seat, hand: hands.length > 1 ? hand : undefined, total, soft, cardCount: cards.length };
}
