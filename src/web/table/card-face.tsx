import type { ComponentChildren } from 'preact';

/** Each shape fills a square of 20 units around the origin. */
const SUIT_SHAPES: Record<string, string> = {
  S: 'M0-10C3-5 9-2.5 9 2.5a4.3 4.3 0 0 1-7.8 2.4Q1.4 8.5 3.5 10h-7q2.1-1.5 2.3-5.1A4.3 4.3 0 0 1-9 2.5C-9-2.5-3-5 0-10z',
  H: 'M0 10C-3 5-9.5 1-9.5-4.2A4.9 4.9 0 0 1 0-5.5a4.9 4.9 0 0 1 9.5 1.3C9.5 1 3 5 0 10z',
  D: 'M0-10Q3.5-4.5 8 0 3.5 4.5 0 10-3.5 4.5-8 0-3.5-4.5 0-10z',
  C: 'M-2.9-2A4.6 4.6 0 1 1 2.9-2 4.6 4.6 0 1 1 1.1 4.4Q1.4 8.5 3.5 10h-7q2.1-1.5 2.4-5.6A4.6 4.6 0 1 1-2.9-2z',
};

type Spot = [x: number, y: number];

const sides = (...rows: number[]) =>
  rows.flatMap((y): Spot[] => [
    [-13, y],
    [13, y],
  ]);
const middle = (...rows: number[]) => rows.map((y): Spot => [0, y]);

const PIPS: Record<string, Spot[]> = {
  2: middle(-36, 36),
  3: middle(-36, 0, 36),
  4: sides(-36, 36),
  5: [...sides(-36, 36), ...middle(0)],
  6: sides(-36, 0, 36),
  7: [...sides(-36, 0, 36), ...middle(-18)],
  8: [...sides(-36, 0, 36), ...middle(-18, 18)],
  9: [...sides(-42, -15, 15, 42), ...middle(0)],
  T: [...sides(-42, -14, 14, 42), ...middle(-28, 28)],
};

const HEADWEAR: Record<string, string> = {
  K: 'M-10-35l-3-14 7 6 6-9 6 9 7-6-3 14z',
  Q: 'M-10-35l-2-9 6 2q2-6 6-8 4 2 6 8l6-2-2 9q-10-4-20 0z',
  J: 'M-13-34q-1-12 13-11 6-7 16-6-2 6-7 8 4 3 3 9z',
};

const GOLD = '#dcae45';
const BLUE = '#27508f';
const RED = '#c4222c';

const Pip = ({ suit, at: [x, y], scale }: { suit: string; at: Spot; scale: number }) => (
  <path d={SUIT_SHAPES[suit]} transform={`translate(${x} ${y}) scale(${y > 0 ? -scale : scale})`} />
);

const HalfCourt = ({ rank, robe }: { rank: string; robe: string }) => (
  <g stroke="#2b2118" stroke-width="0.7" stroke-linejoin="round">
    <path
      d={`M-10-36q-7 ${rank === 'Q' ? '14-5 24h30q2-10-5-24' : '12-2 17h24q5-5-2-17'}z`}
      fill={rank === 'K' ? '#d9d4c8' : '#9b6126'}
    />
    <path d="M-22 0v-7q4-9 16-11H6q12 2 16 11v7z" fill={robe} />
    <path d="M-11-17-3 0h6l8-17-5-1-6 9-6-9z" fill={GOLD} />
    <ellipse cy="-28" rx="8" ry="10" fill="#fbe3c4" />
    {rank === 'K' && <path d="M-8-26q1 11 8 14 7-3 8-14-4 4-8 2-4 2-8-2z" fill="#d9d4c8" />}
    <path d="M-5-30h3M2-30h3M-2-22.5h4" stroke-width="1.2" />
    <path d={HEADWEAR[rank]} fill={rank === 'J' ? robe : GOLD} />
  </g>
);

const isRed = (suit: string) => suit === 'H' || suit === 'D';

const Face = ({ suit, children }: { suit: string; children: ComponentChildren }) => (
  <svg
    class="card-face"
    viewBox="-50 -70 100 140"
    fill={isRed(suit) ? RED : '#17191d'}
    aria-hidden="true"
  >
    {children}
  </svg>
);

const Rank = ({ rank, at: [x, y], size }: { rank: string; at: Spot; size: number }) => (
  <text
    x={x}
    y={y}
    font-size={size}
    {...(rank === 'T' && { textLength: 0.8 * size, lengthAdjust: 'spacingAndGlyphs' })}
  >
    {rank === 'T' ? 10 : rank}
  </text>
);

/** A card that is too small for pips shows only its corner, as large as a fan allows. */
export function PlainFace({ card }: { card: string }) {
  const [rank = '', suit = ''] = card;
  return (
    <Face suit={suit}>
      <Rank rank={rank} at={[-25, -22]} size={56} />
      <Pip suit={suit} at={[-25, 0]} scale={1.7} />
    </Face>
  );
}

export function CardFace({ card }: { card: string }) {
  const [rank = '', suit = ''] = card;
  const isCourt = rank in HEADWEAR;
  const half = (
    <>
      <Rank rank={rank} at={[-35, -41]} size={30} />
      <Pip suit={suit} at={[-36, -26]} scale={0.85} />
      {isCourt && <HalfCourt rank={rank} robe={isRed(suit) ? RED : BLUE} />}
    </>
  );
  return (
    <Face suit={suit}>
      {isCourt && (
        <rect x="-22" y="-55" width="44" height="110" rx="3" fill="#f8eecf" stroke={GOLD} />
      )}
      {half}
      <g transform="rotate(180)">{half}</g>
      {rank === 'A' && <Pip suit={suit} at={[0, 0]} scale={2.5} />}
      {PIPS[rank]?.map((at) => (
        <Pip key={at.join()} suit={suit} at={at} scale={0.86} />
      ))}
    </Face>
  );
}
