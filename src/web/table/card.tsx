import { nameOfCard } from '../text/describe';
import { CardFace, PlainFace } from './card-face';
import { useLook } from './look';
import { useMotion } from './motion';

interface CardProps {
  /** Absent while the card is face down. */
  card?: string;
  place: number;
  /** The card has just been dealt. */
  arrives: boolean;
  isPlain?: boolean;
}

export function Card({ card, place, arrives, isPlain }: CardProps) {
  const { words } = useLook();
  const element = useMotion<HTMLDivElement>(arrives && { from: '.shoe' });
  const Face = isPlain ? PlainFace : CardFace;
  return (
    <div
      ref={element}
      class={card ? 'card' : 'card face-down'}
      style={{ '--place': place }}
      role="img"
      aria-label={nameOfCard(words, card)}
    >
      <div class="card-sides">
        <div class="card-back" />
        {card && <Face card={card} />}
      </div>
    </div>
  );
}
