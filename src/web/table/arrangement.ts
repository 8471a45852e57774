import type { Schemas } from '../api/types';

type Seat = Pick<Schemas['FeltSeat'], 'hands' | 'sideBets'>;

/** The felt's size in pixels. `clearance` is the height at the bottom that the prompt covers. */
export interface Space {
  width: number;
  height: number;
  clearance: number;
}

interface Arrangement {
  /**
   * `arc` shows every seat in its place. `rows` shows only the seats in play. `crowded` also uses
   * small, plain cards, and shows a large copy of the hand in play.
   */
  kind: 'arc' | 'rows' | 'crowded';
  /** The width of a seat's cards, and of the dealer's. */
  card: number;
  dealerCard: number;
  /** The space that the dealer's area takes from the seats. */
  top: number;
  left: number;
  /** What side bets take above each seat. */
  above: number;
  leastWidth: number;
}

/** These match the CSS. `spread` is how much of a card shows, and `below` is the space under a hand. */
const FULL = { spread: 0.3, leastWidth: 60, below: 92 };
const PLAIN = { spread: 0.48, leastWidth: 62, below: 19 };
/** The width that a plain hand needs for its stake: a fixed part, and a part for each character. */
const STAKE = { width: 32, each: 7.5 };
const SIDE_BET = { height: 17, leastWidth: 104 };
const GAP = 8;
const ROW_GAP = 14;

/** Below this a full card's corner cannot be read. */
const LEAST_FULL_CARD = 40;
const LEAST_PLAIN_CARD = 16;

type Style = typeof FULL;

function widthOf(hands: Seat['hands'], card: number, { spread, leastWidth }: Style): number {
  const fanned = hands.map(({ cards }) => card * (1 + spread * (Math.max(2, cards.length) - 1)));
  return fanned.reduce((all, width) => all + Math.max(leastWidth, width) + GAP, 0);
}

function fitsInRows(
  seats: Seat[],
  card: number,
  style: Style,
  width: number,
  height: number,
): boolean {
  let [rows, left] = [0, 0];
  for (const seat of seats) {
    const needed = widthOf(seat.hands, card, style) + GAP / 2;
    // A seat that is wider than the felt goes on in the next row.
    if (needed > left) [rows, left] = [rows + Math.ceil(needed / width), width];
    left -= needed;
  }
  const isTooWide = seats.some(({ hands }) =>
    hands.some((hand) => widthOf([hand], card, style) > width),
  );
  return !isTooWide && rows * (1.4 * card + style.below + ROW_GAP) <= height;
}

function largest(from: number, downTo: number, fits: (card: number) => boolean): number | null {
  for (let card = Math.floor(from); card >= downTo; card--) if (fits(card)) return card;
  return null;
}

/**
 * Finds the largest cards with which every hand can be read. `seats` are the seats that have cards.
 * `stakeLength` is the number of characters in the longest stake.
 */
export function arrange(
  { width, height, clearance }: Space,
  seats: Seat[],
  seatCount: number,
  stakeLength: number,
): Arrangement {
  const above = SIDE_BET.height * Math.max(0, ...seats.map(({ sideBets }) => sideBets.length));
  const roomy = {
    ...FULL,
    below: FULL.below + above,
    leastWidth: above > 0 ? SIDE_BET.leastWidth : FULL.leastWidth,
  };
  const isUpright = width <= 1.1 * height;
  const unit = Math.min(height, (isUpright ? 1.6 : 0.62) * width) / 100;
  const full = Math.max(LEAST_FULL_CARD, (seatCount === 1 ? 15 : 13) * unit);
  const onArc = (card: number) =>
    seats.reduce((all, seat) => all + widthOf(seat.hands, card, roomy), 0) +
      (seatCount - seats.length) * (12 * unit + GAP) <=
    0.92 * width;
  const hasArc = seats.length === 0 || (!isUpright && 13 * unit >= LEAST_FULL_CARD);
  const arcCard =
    seats.length === 0 ? full : largest(full, Math.max(LEAST_FULL_CARD, 0.7 * full), onArc);
  const uncrowded = { dealerCard: full, top: 0, left: 0, above, leastWidth: roomy.leastWidth };
  if (hasArc && arcCard) return { ...uncrowded, kind: 'arc', card: arcCard };

  const foot = height - clearance;
  const belowDealer = 8.5 * unit + 1.4 * full + 22;
  const rowCard = largest(full, Math.max(LEAST_FULL_CARD, 0.8 * full), (card) =>
    fitsInRows(seats, card, roomy, width, foot - belowDealer + ROW_GAP),
  );
  if (rowCard) return { ...uncrowded, kind: 'rows', card: rowCard, top: belowDealer };

  const dealerCard = isUpright
    ? Math.min(0.17 * width, 0.12 * height)
    : Math.min(0.12 * width, (foot - 62) / 2.8);
  const [top, left] = isUpright ? [1.4 * dealerCard + 34, 0] : [0, 0.27 * width];
  const leastWidth = Math.max(PLAIN.leastWidth, STAKE.width + STAKE.each * stakeLength);
  const plain = { ...PLAIN, leastWidth, below: PLAIN.below + above };
  const fits = (size: number) => fitsInRows(seats, size, plain, width - left, foot - top);
  const card = largest(0.85 * dealerCard, LEAST_PLAIN_CARD, fits) ?? LEAST_PLAIN_CARD;
  return { kind: 'crowded', card, dealerCard, top, left, above, leastWidth };
}
