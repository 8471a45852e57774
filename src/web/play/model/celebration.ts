import type { Round } from '#client';
import type { Table } from '../../api/types';
import { isWon } from './felt-state';

export interface Celebration {
  /** A blackjack's outcome, or a side bet's line. */
  outcome: string;
  /** As the paytable prints them. */
  odds: string;
  /** The round's net win. */
  won: number;
  isBig: boolean;
  seconds: number;
  /** How many chips fly. */
  chips: number;
}

const BIG_ODDS = 10;
const MAX_ODDS = 100;

/** The player's wagers that won at more than even money. */
function longOddsIn({ seats }: Round, paytable: Table['paytable']) {
  return seats
    .filter(({ mine }) => mine)
    .flatMap(({ hands, sideBets }) => [
      ...hands.flatMap(({ outcome, stake }) =>
        paytable
          .filter((line) => line.outcome === outcome && outcome.endsWith('blackjack'))
          .map((line) => ({ ...line, stake })),
      ),
      ...sideBets.flatMap(({ outcome, stake, payout }) =>
        outcome && payout && payout > stake
          ? { outcome, stake, odds: `${payout / stake - 1}:1` }
          : [],
      ),
    ]);
}

/** The celebration of an ended round, if there is one. It grows with the odds of the round's best win. */
export function celebrationOf(round: Round, paytable: Table['paytable']): Celebration | null {
  if (!round.endedAt || !isWon(round)) return null;
  const won = round.paid - round.staked;
  const [best] = longOddsIn(round, paytable)
    .map(({ outcome, odds, stake }) => {
      const [pays = 0, to = 1] = odds.split(':').map(Number);
      // A prize that the round's losses have used up must not look large.
      return { outcome, odds, times: Math.min(pays / to, won / stake, MAX_ODDS) };
    })
    .sort((a, b) => b.times - a.times);
  if (!best) return null;
  const { outcome, odds, times } = best;
  const size = Math.sqrt(times);
  const chips = times < 2 ? 0 : Math.round(6 * size);
  return { outcome, odds, won, isBig: times >= BIG_ODDS, seconds: 1.4 + 0.36 * size, chips };
}
