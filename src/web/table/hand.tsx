import { wordFor } from '../text/describe';
import { Card } from './card';
import { useLook } from './look';

interface HandProps {
  label: string;
  hand: {
    cards: string[];
    total: number;
    soft: boolean;
    hasHiddenCard?: boolean;
    outcome?: string | null;
  };
  /** Its last card has just been dealt. */
  dealtTo: boolean;
  /** It takes no more cards, so a soft total counts at its best. */
  final: boolean;
  active?: boolean;
}

export function Hand({ label, hand, dealtTo, final, active }: HandProps) {
  const { words } = useLook();
  const { total, soft, outcome } = hand;
  const cards = hand.hasHiddenCard ? [...hand.cards, undefined] : hand.cards;
  if (cards.length === 0) return null;
  return (
    <div class="hand" role="group" aria-label={label} aria-current={active}>
      <div class="fan" style={{ '--gaps': cards.length - 1 }}>
        {cards.map((card, place) => (
          <Card
            key={place}
            card={card}
            place={place}
            arrives={dealtTo && place === cards.length - 1}
          />
        ))}
        {outcome && (
          <span class="outcome" data-outcome={outcome}>
            {wordFor(words.outcomes, outcome)}
          </span>
        )}
      </div>
      <span class="unseen">{words.total}</span>
      <span class={total > 21 ? 'total over' : 'total'}>
        {soft && total < 21 && !final ? `${total - 10}/${total}` : total}
      </span>
    </div>
  );
}
