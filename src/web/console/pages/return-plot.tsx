import type { Schemas } from '../../api/types';
import { count, percent } from '../format';
import { formatTime } from '../zone';

const [WIDTH, HEIGHT] = [1000, 280];

/** A step of 1, 2 or 5 times a power of ten that gives about five marks. */
function marksBetween(low: number, high: number): number[] {
  const rough = (high - low) / 6;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((times) => times * power >= rough) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from(
    { length: Math.floor(high / step) - first + 1 },
    (_, place) => (first + place) * step,
  );
}

export function ReturnPlot({ game }: { game: Schemas['GameReturn'] }) {
  const expected = game.theoreticalRtpPercent;
  const points = game.points.flatMap(
    ({ actualRtpPercent: actual, tolerancePercent: band, ...point }) =>
      actual === null || band === null ? [] : [{ ...point, actual, band }],
  );
  const last = points.at(-1);
  if (!last || points.length < 2) return <p class="muted">A plot needs more rounds.</p>;

  // The first rounds' band is so wide that it would flatten the rest.
  const settled = points.filter(({ rounds }) => rounds >= last.rounds / 8);
  const reach =
    1.1 *
    Math.max(0.1, ...settled.flatMap(({ actual, band }) => [band, Math.abs(actual - expected)]));
  const x = (rounds: number) => (rounds / last.rounds) * WIDTH;
  const y = (value: number) => (0.5 - (value - expected) / (2 * reach)) * HEIGHT;
  const line = (valueOf: (point: (typeof points)[number]) => number) =>
    points.map((point) => `${x(point.rounds)},${y(valueOf(point))}`);
  const outline = [
    ...line(({ band }) => expected + band),
    ...line(({ band }) => expected - band).reverse(),
  ];

  return (
    <figure class="plot">
      <svg
        viewBox={`-60 -10 ${WIDTH + 90} ${HEIGHT + 40}`}
        role="img"
        aria-label={`Actual return ${percent(last.actual)} after ${count(last.rounds)} rounds`}
      >
        {marksBetween(Math.max(0, expected - reach), expected + reach).map((value) => (
          <g key={value} transform={`translate(0 ${y(value)})`}>
            <line x2={WIDTH} class="rule" />
            <text x="-8" y="4" text-anchor="end">
              {count(value)}%
            </text>
          </g>
        ))}
        {marksBetween(0, last.rounds)
          .filter(Number.isInteger)
          .map((rounds) => (
            <text key={rounds} x={x(rounds)} y={HEIGHT + 22} text-anchor="middle">
              {count(rounds)}
            </text>
          ))}
        <svg width={WIDTH + 5} height={HEIGHT}>
          <polygon class="tolerance" points={outline.join(' ')} />
          <line class="expected" x2={WIDTH} y1={y(expected)} y2={y(expected)} />
          <polyline class="actual" points={line(({ actual }) => actual).join(' ')} />
          {points.map(({ rounds, actual, band, at }) => (
            <circle
              key={rounds}
              class={Math.abs(actual - expected) > band ? 'outside' : undefined}
              cx={x(rounds)}
              cy={y(actual)}
              r="4"
            >
              <title>{`${percent(actual)} after ${count(rounds)} rounds, ${formatTime(at)}`}</title>
            </circle>
          ))}
        </svg>
      </svg>
      <figcaption class="muted">
        The return by money (gold), by rounds played. Play by the strategy chart stays in the green
        band around the theoretical return (dashed) 99.9% of the time.
      </figcaption>
    </figure>
  );
}
