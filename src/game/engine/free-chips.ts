import type { GameEvent } from './events';
import { type HandResult, lessFreeChip } from './paytable';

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

export const returnsFreeChip = (outcome: HandResult): boolean =>
  outcome === 'push' || outcome === 'void';

/** This does not call `applyEvent`, which could throw on the events of an edited round. */
export function freeChipsIn(events: readonly GameEvent[]): FreeChip[] {
  const chips: FreeChip[] = [];
  const doubled = new Set<FreeChip>();
  for (const event of events) {
    if (event.type === 'bet_placed' && event.grantId !== undefined) {
      const { seat, grantId, amount } = event;
      chips.push({ seat, grantId, amount, won: 0, isReturned: false });
    }
    if (event.type !== 'action_taken' && event.type !== 'hand_settled') continue;
    const chip = event.hand === 0 && chips.find(({ seat }) => seat === event.seat);
    if (!chip) continue;
    if (event.type === 'hand_settled') {
      const payoutOfChip = (event.amount + chip.amount) / (doubled.has(chip) ? 2 : 1);
      chip.won = lessFreeChip(payoutOfChip, chip.amount);
      chip.isReturned = returnsFreeChip(event.outcome);
    } else if (event.action === 'double') doubled.add(chip);
  }
  return chips;
}
