import { useLayoutEffect, useRef } from 'preact/hooks';
import { useLook } from './look';

/** Where a thing comes from or goes to. The player sits below the felt. */
type End = '.shoe' | '.tray' | 'player';

export type Motion = { from: End } | { to: End };

export const prefersReducedMotion = (): boolean =>
  matchMedia('(prefers-reduced-motion: reduce)').matches;

function offsetOf(element: Element, end: End): string | null {
  const felt = element.closest('.felt');
  const there = (end === 'player' ? felt : felt?.querySelector(end))?.getBoundingClientRect();
  if (!there) return null;
  const here = element.getBoundingClientRect();
  const y = end === 'player' ? there.bottom : there.y;
  return `translate(${there.x + (there.width - here.width) / 2 - here.x}px, ${y - here.y}px)`;
}

/** Animates an element across the felt each time that `motion` changes. */
export function useMotion<Moved extends HTMLElement>(motion: Motion | false, beats = 1) {
  const element = useRef<Moved>(null);
  const { beatMs } = useLook();
  useLayoutEffect(() => {
    if (!motion || !element.current || prefersReducedMotion()) return;
    const end = 'from' in motion ? motion.from : motion.to;
    const offset = offsetOf(element.current, end);
    if (!offset) return;
    const away = end === '.shoe' ? `${offset} rotate(-50deg) scale(0.7)` : offset;
    element.current.animate(
      { transform: 'from' in motion ? [away, 'none'] : ['none', away], opacity: [1, 1] },
      { duration: beats * beatMs, easing: 'cubic-bezier(.2,.7,.3,1)' },
    );
  }, [JSON.stringify(motion)]);
  return element;
}
