import type { Round } from '#client';
import { type Card, isAce, pointsOf } from '../../../game/engine';
import type { RoundEvent } from '../../api/types';

const INSURANCE_ANSWERS = ['insure', 'even_money', 'decline'];
export const isInsuranceAnswer = (event?: RoundEvent): boolean =>
  INSURANCE_ANSWERS.includes(event?.action ?? '');

/** With an ace or a ten up, the dealer looks at the hole card once insurance is answered. */
export function isPeekAfter({ events, status, dealer }: Round, count: number): boolean {
  const [last, next] = [events[count - 1], events[count]];
  const isHoleCard = (event?: RoundEvent) => event?.type === 'card_dealt' && !event.card;
  const upCard = dealer.cards[0] as Card | undefined;
  if (!upCard || !(isAce(upCard) || pointsOf(upCard) === 10) || !events.some(isHoleCard))
    return false;
  const isSideResult = (event?: RoundEvent) => event?.type === 'side_bet_decided';
  const isOfferOpen = next ? isInsuranceAnswer(next) : status === 'insurance';
  return (
    (isHoleCard(last) || isSideResult(last) || isInsuranceAnswer(last)) &&
    !isSideResult(next) &&
    !isOfferOpen
  );
}
