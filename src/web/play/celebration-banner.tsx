import { useEffect, useState } from 'preact/hooks';
import { Chip, colourOfChip } from '../table/chips';
import { prefersReducedMotion } from '../table/motion';
import { nameOfSideOutcome } from '../text/describe';
import type { Celebration } from './model/celebration';
import { money, words } from './state/session';
import './styles/flourish.css';

/** The part of the celebration in which the amount counts up. */
const COUNTING = 0.4;

/** Counts up to the amount. */
function WonAmount({ won, seconds }: Celebration) {
  const [share, setShare] = useState(prefersReducedMotion() ? 1 : 0);
  useEffect(() => {
    if (share === 1) return undefined;
    const start = performance.now();
    let frame = requestAnimationFrame(function count() {
      const done = Math.min(1, (performance.now() - start) / (1000 * COUNTING * seconds));
      setShare(1 - (1 - done) ** 2);
      if (done < 1) frame = requestAnimationFrame(count);
    });
    return () => cancelAnimationFrame(frame);
  }, []);
  return <strong>{money.value.signed(Math.round(share * won))}</strong>;
}

/** Steps of an irrational size spread the chips evenly, with no visible pattern. */
const flightOf = (place: number, count: number) => ({
  '--across': ((place * 0.618) % 1) * 2 - 1,
  '--up': (place * 0.755) % 1,
  '--after': place / count,
});

/** Celebrates a win. Screen readers skip this, because the prompt and the labels say the same. */
export function CelebrationBanner(celebration: Celebration) {
  const { outcome, odds, isBig, seconds, chips } = celebration;
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setOver(true), 1000 * seconds);
    return () => clearTimeout(timer);
  }, []);
  return (
    <div
      class="celebration"
      data-big={isBig}
      hidden={isOver}
      style={{ '--seconds': `${seconds}s` }}
      aria-hidden="true"
    >
      {isBig && <div class="rays" />}
      {Array.from({ length: chips }, (_, place) => (
        <span key={place} class="flying" style={flightOf(place, chips)}>
          <Chip colour={colourOfChip(place)} label="" />
        </span>
      ))}
      <div class="banner">
        {isBig && <em>{words.value.bigWin}</em>}
        <div class="flourish">
          {nameOfSideOutcome(words.value, outcome)} <b>{odds}</b>
        </div>
        {chips > 0 && <WonAmount {...celebration} />}
      </div>
    </div>
  );
}
