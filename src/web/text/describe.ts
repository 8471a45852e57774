import type { RoundEvent } from '../api/types';
import type { Words } from './words';
import type { Money } from './money';

/** The API may add values. A value without a translation is shown unchanged. */
export const wordFor = (words: Record<string, string>, value = ''): string =>
  (Object.hasOwn(words, value) ? words[value] : undefined) ?? value;

export const nameOfCard = (words: Words, card?: string): string =>
  card
    ? words.card({
        rank: wordFor(words.ranks, card.charAt(0)),
        suit: wordFor(words.suits, card.charAt(1)),
      })
    : words.hiddenCard;

export const nameOfSideOutcome = (words: Words, outcome?: string): string =>
  wordFor({ ...words.outcomes, ...words.sideBets.lines }, outcome);

/** A total of 21 is final, so it is not called soft. */
export const nameOfTotal = (
  words: Words,
  { total, soft }: { total: number; soft: boolean },
): string => (soft && total < 21 ? words.softTotal : words.total);

/** An event as a sentence, for a screen reader or an auditor. Staff finished the round from the event `finishedFrom` on. */
export function describeEvent(
  words: Words,
  money: Money,
  event: RoundEvent,
  finishedFrom?: number | null,
): string {
  const { type, seat, hand, card, amount = 0 } = event;
  const place = seat === undefined ? words.dealer : words.seat({ seat });
  const who = hand ? `${place}, ${words.hand({ hand: hand + 1 })}` : place;
  const sum = amount ? `, ${money.full(amount)}` : '';
  // A payout includes the stake and a win does not, so this figure must have its name.
  const payout = amount ? `. ${words.payout} ${money.full(amount)}` : '';
  const sideBet = `${who}, ${wordFor(words.sideBets.kinds, event.kind)}`;
  switch (type) {
    case 'bet_placed':
      return `${who}: ${event.grantId ? words.freeChips.name : words.bet}${sum}`;
    case 'side_bet_placed':
      return `${sideBet}: ${words.bet}${sum}`;
    case 'side_bet_decided':
      return `${sideBet}: ${nameOfSideOutcome(words, event.outcome)}`;
    case 'side_bet_settled':
      return `${sideBet}: ${nameOfSideOutcome(words, event.outcome)}${payout}`;
    case 'card_dealt':
    case 'card_revealed':
      return `${who}: ${nameOfCard(words, card)}`;
    case 'action_taken': {
      const isByStaff = event.seq >= (finishedFrom ?? Infinity);
      const cause = isByStaff ? words.document.byCasino : words.timedOut;
      const late = event.by === 'timeout' ? ` (${cause})` : '';
      return `${who}: ${wordFor(words.actions, event.action)}${sum}${late}`;
    }
    case 'hand_settled':
      return `${who}: ${wordFor(words.outcomes, event.outcome)}${payout}`;
    case 'insurance_settled':
      return `${who}: ${amount ? `${words.insurancePaid} ${money.full(amount)}` : words.insuranceLost}`;
    case 'shoe_stacked':
      return words.sandbox.stacked;
    case 'round_settled':
      return words.roundOver;
    case 'round_voided':
      return words.roundVoid;
    default:
      return type;
  }
}
