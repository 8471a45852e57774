import { useLayoutEffect, useRef } from 'preact/hooks';
import { nameOfCard } from '../text/describe';
import { CardFace } from './card-face';
import { useLook } from './look';

interface CardProps {
  /** Absent while it lies face down. */
  card?: string;
  place: number;
  /** It has just been dealt. */
  arrives: boolean;
}

export function Card({ card, place, arrives }: CardProps) {
  const { words, beatMs } = useLook();
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (arrives && element.current) flyFromShoe(element.current, beatMs);
  }, []);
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
        {card && <CardFace card={card} />}
      </div>
    </div>
  );
}

function flyFromShoe(card: HTMLElement, duration: number): void {
  const shoe = card.closest('.felt')?.querySelector('.shoe');
  if (!shoe || matchMedia('(prefers-reduced-motion: reduce)').matches) return;
  const from = shoe.getBoundingClientRect();
  const to = card.getBoundingClientRect();
  const start = `translate(${from.x - to.x}px, ${from.y - to.y}px) rotate(-50deg) scale(0.7)`;
  card.animate({ transform: [start, 'none'] }, { duration, easing: 'cubic-bezier(.2,.7,.3,1)' });
}
