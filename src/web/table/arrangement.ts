/** The felt's size in pixels. `clearance` is the height at the bottom that the prompt covers. */
export interface Space {
  width: number;
  height: number;
  clearance: number;
}

export interface Arrangement {
  /**
   * `arc` shows every seat in its place. `rows` shows only the seats in play. `crowded` puts each
   * seat in a small panel, and shows a large copy of the hand in play.
   */
  kind: 'arc' | 'rows' | 'crowded';
  /** The width of a seat's cards, and of the dealer's. */
  card: number;
  dealerCard: number;
  /** The space that the dealer's area takes from the seats. */
  top: number;
  left: number;
  /** Even the smallest cards do not fit, so the seats scroll. */
  scrolls?: boolean;
}

/** Below these sizes a card's rank is under 11 pixels. */
const MIN_FULL_CARD = 40;
const MIN_PLAIN_CARD = 20;

/** Plain cards show only their corner, and their seats show no chips. */
export const isPlain = ({ card }: Arrangement): boolean => card < MIN_FULL_CARD;

function withLargestCard(
  largest: Arrangement,
  least: number,
  fits: (arrangement: Arrangement) => boolean,
): Arrangement | null {
  if (fits(largest)) return largest;
  let [fitting, tooLarge] = [Math.floor(least), Math.ceil(largest.card)];
  if (!fits({ ...largest, card: fitting })) return null;
  while (tooLarge - fitting > 1) {
    const card = Math.floor((fitting + tooLarge) / 2);
    if (fits({ ...largest, card })) fitting = card;
    else tooLarge = card;
  }
  return { ...largest, card: fitting };
}

/**
 * Finds the largest cards with which every hand can be read. `fits` tries an arrangement in the
 * browser, because the labels' sizes depend on the language, the amounts and the font.
 */
export function arrange(
  { width, height, clearance }: Space,
  { seatCount, isDealt }: { seatCount: number; isDealt: boolean },
  fits: (arrangement: Arrangement) => boolean,
): Arrangement {
  const isUpright = width <= 1.1 * height;
  const unit = Math.min(height, (isUpright ? 1.6 : 0.62) * width) / 100;
  const full = Math.max(MIN_FULL_CARD, (seatCount === 1 ? 15 : 13) * unit);
  const belowDealer = 8.5 * unit + 1.4 * full + 4;
  const rows = { kind: 'rows', card: full, dealerCard: full, top: belowDealer, left: 0 } as const;
  // The outer seats of the arc rise towards the dealer.
  const arc = { ...rows, kind: 'arc', top: belowDealer + 5 * unit } as const;
  if (!isDealt) return arc;

  const dealerCard = Math.max(
    MIN_FULL_CARD,
    isUpright
      ? Math.min(0.17 * width, 0.12 * height)
      : Math.min(0.115 * width, (height - clearance - 62) / 2.8, 100),
  );
  const [top, left] = isUpright ? [1.4 * dealerCard + 30, 0] : [0, 1.8 * dealerCard];
  const card = Math.min(full, 0.85 * dealerCard);
  const crowded = { kind: 'crowded', card, dealerCard, top, left } as const;
  const least = Math.max(MIN_FULL_CARD, 0.65 * full);
  const hasArc = !isUpright && 13 * unit >= MIN_FULL_CARD;
  return (
    (hasArc ? withLargestCard(arc, least, fits) : null) ??
    withLargestCard(rows, least, fits) ??
    withLargestCard(crowded, MIN_PLAIN_CARD, fits) ?? {
      ...crowded,
      card: MIN_PLAIN_CARD,
      scrolls: true,
    }
  );
}
