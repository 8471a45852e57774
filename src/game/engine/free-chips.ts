import type { GameEvent } from './events';
import { feltAfter } from './felt';
import { lessFreeChip } from './paytable';

/** A free chip in a round. */
export interface FreeChip {
  seat: number;
  grantId: string;
  amount: number;
  /** The part of its hand's payout that the chip won. The rest belongs to a double, which is cash. */
  won: number;
  /** After a push or a void, the chip goes back to its grant. */
  isReturned: boolean;
}

export const isFreeChip = (event: GameEvent): boolean =>
  event.type === 'bet_placed' && event.grantId !== undefined;

export function freeChipsIn(events: readonly GameEvent[]): FreeChip[] {
  if (!events.some(isFreeChip)) return [];
  return feltAfter(events).seats.flatMap(({ seat, grantId, bet, hands: [hand] }) => {
    if (grantId === undefined || !hand) return [];
    const payoutOfChip = ((hand.payout ?? 0) + bet) / (hand.stake / bet);
    const isReturned = hand.outcome === 'push' || hand.outcome === 'void';
    return { seat, grantId, amount: bet, won: lessFreeChip(payoutOfChip, bet), isReturned };
  });
}
