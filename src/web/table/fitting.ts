import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { arrange, type Arrangement, isPlain } from './arrangement';

function apply(felt: HTMLElement, arrangement: Arrangement): void {
  const { kind, card, dealerCard, top, left, scrolls = false } = arrangement;
  Object.assign(felt.dataset, { arranged: kind, plain: isPlain(arrangement), scrolls });
  const lengths = { 'seat-card': card, 'dealer-card': dealerCard, top, left };
  for (const [name, length] of Object.entries(lengths))
    felt.style.setProperty(`--${name}`, `${length}px`);
}

/** This reads offsets, because a bounding box would include a card that is still being animated. */
function areSeatsInside(area: HTMLElement): boolean {
  return [...(area.children as HTMLCollectionOf<HTMLElement>)].every(
    ({ offsetLeft, offsetTop, offsetWidth, offsetHeight }) =>
      Math.min(offsetLeft, offsetTop) >= 0 &&
      offsetLeft + offsetWidth <= area.clientWidth + 1 &&
      offsetTop + offsetHeight <= area.clientHeight + 1,
  );
}

/** Arranges the felt whenever its size or its `contents` change. */
export function useFitting(seatCount: number, isDealt: boolean, contents: unknown[]) {
  const element = useRef<HTMLDivElement>(null);
  const [isCrowded, setCrowded] = useState(false);
  const [hasPlainCards, setPlainCards] = useState(false);
  useLayoutEffect(() => {
    const felt = element.current as HTMLElement;
    const area = felt.querySelector('.seats') as HTMLElement;
    const fit = () => {
      const clearance = parseFloat(getComputedStyle(felt).getPropertyValue('--clearance')) || 0;
      const space = { width: felt.clientWidth, height: felt.clientHeight, clearance };
      const { scrollTop } = area;
      const best = arrange(space, { seatCount, isDealt }, (tried) => {
        apply(felt, tried);
        return areSeatsInside(area);
      });
      apply(felt, best);
      setCrowded(best.kind === 'crowded');
      setPlainCards(isPlain(best));
      const inTurn = area.querySelector<HTMLElement>('.seat:has([aria-current=true])');
      if (best.scrolls) area.scrollTop = inTurn?.offsetTop ?? scrollTop;
    };
    // A new observer reports before the next paint, so many changes in one frame cost one fitting.
    const observer = new ResizeObserver(fit);
    observer.observe(felt);
    return () => observer.disconnect();
  }, [seatCount, isDealt, ...contents]);
  return { element, isCrowded, hasPlainCards };
}
