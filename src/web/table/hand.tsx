import type { ComponentChildren } from 'preact';
import { type Card as Named, isBlackjack } from '../../game/engine';
import type { Schemas } from '../api/types';
import { nameOfTotal, wordFor } from '../text/describe';
import { Card } from './card';
import { useLook } from './look';

type HandOnFelt = Pick<Schemas['Dealer'], 'cards' | 'total' | 'soft'> & {
  hasHiddenCard?: boolean;
  outcome?: string | null;
  stake?: number;
  payout?: number | null;
};

interface HandProps {
  label: string;
  hand: HandOnFelt;
  /** The hand's last card has just been dealt. */
  dealtTo?: boolean;
  /** It is this hand's turn. Only then is a soft total shown with both values. */
  active?: boolean;
  /** The part of the hand's stake that is a free chip. */
  freeValue?: number;
  isWinner?: boolean;
  isPlain?: boolean;
  children?: ComponentChildren;
}

/** The dealer's hand has no outcome, but a blackjack is still labelled. */
export const dealerOf = (dealer: Schemas['Dealer']): HandOnFelt => ({
  ...dealer,
  outcome: isBlackjack(dealer.cards as Named[]) ? 'blackjack' : null,
});

export function Hand(props: HandProps) {
  const {
    label,
    hand,
    dealtTo = false,
    active,
    freeValue = 0,
    isWinner,
    isPlain,
    children,
  } = props;
  const { words, money } = useLook();
  const { total, soft, outcome, stake = 0, payout } = hand;
  // Every win on the table is shown without its stake, as the round's result is.
  const winnings = (payout ?? 0) - (stake - freeValue);
  const cards = hand.hasHiddenCard ? [...hand.cards, undefined] : hand.cards;
  if (cards.length === 0) return null;
  return (
    <div
      class="hand"
      role="group"
      aria-label={label}
      aria-current={active}
      style={{ '--gaps': cards.length - 1 }}
    >
      <div class="fan">
        {cards.map((card, place) => (
          <Card
            key={place}
            card={card}
            place={place}
            arrives={dealtTo && place === cards.length - 1}
            isPlain={isPlain}
          />
        ))}
      </div>
      {outcome && (
        <span class={isWinner ? 'result won' : 'result'} data-outcome={outcome}>
          <span class="outcome">{wordFor(words.outcomes, outcome)}</span>
          {winnings > 0 && (
            <span class="payout" role="img" aria-label={money.full(winnings)}>
              {money.bare(winnings)}
            </span>
          )}
        </span>
      )}
      <span class="unseen">{nameOfTotal(words, hand)}</span>
      <span class={total > 21 ? 'total over' : 'total'}>
        {active && soft && total < 21 ? `${total - 10}/${total}` : total}
      </span>
      {children}
    </div>
  );
}
