import { pointsOf, type Rules } from '../engine';
import { chartColumn } from './chart-column';
import { type Deal, dealsAgainst } from './deals';
import { type Openings, openingsByUpCard } from './openings';
import { analyzeSideBets, type SideBetAnalysis } from './side-bet-returns';
import { simulatedSquares } from './split-spread';
import { rounded } from './statistics';
import { chartOf, STRATEGY_HANDS, type StrategyCell } from './strategy';
import { addWorth, noWorth } from './worth';

export const DEVIATION_METHODS = ['exact', 'exact_with_simulated_splits'] as const;

/** For one seat and a full shoe, with the best play for the cards in hand. */
export interface Analysis {
  /** A percentage of the first bet. It is negative when the game favours the player. */
  houseEdgePercent: number;
  rtpPercent: number;
  /** Paid over staked, doubles and splits included. */
  rtpOfAllStakesPercent: number;
  /** The standard deviation of one round's result, in first bets. */
  standardDeviation: number;
  standardDeviationMethod: (typeof DEVIATION_METHODS)[number];
  strategy: StrategyCell[];
  /** The figures above do not include the side bets. */
  sideBets: SideBetAnalysis[];
}

export function analyze(
  rules: Rules,
  columns: Iterable<Openings> = openingsByUpCard(rules),
): Analysis {
  const game = noWorth();
  const splitDeals: Deal[] = [];
  const strategy: StrategyCell[] = [];
  for (const openings of columns) {
    for (const deal of dealsAgainst(pointsOf(openings.upCard), rules.decks)) {
      const action = openings.choose(deal.cards, deal.upCard);
      const worth = openings.worth(deal.cards, action, deal.upCard);
      if (action === 'split') splitDeals.push(deal);
      addWorth(game, deal.chance, action === 'split' ? { ...worth, squared: 0 } : worth);
    }
    strategy.push(...chartColumn(openings));
  }
  const squared = game.squared + simulatedSquares(rules, chartOf(rules, strategy), splitDeals);
  const houseEdgePercent = rounded(-100 * game.net);
  return {
    houseEdgePercent,
    rtpPercent: rounded(100 - houseEdgePercent),
    rtpOfAllStakesPercent: rounded(100 + (100 * game.net) / game.staked),
    standardDeviation: rounded(Math.sqrt(squared - game.net ** 2)),
    standardDeviationMethod: splitDeals.length > 0 ? 'exact_with_simulated_splits' : 'exact',
    strategy: strategy.sort(inChartOrder),
    sideBets: analyzeSideBets(rules),
  };
}

/** The exact return on the first bet of a player who keeps to the chart, which goes by totals. */
export function chartRtpPercent(rules: Rules, strategy: readonly StrategyCell[]): number {
  let net = 0;
  for (const openings of openingsByUpCard(rules, chartOf(rules, strategy))) net += openings.net();
  return rounded(100 + 100 * net);
}

const inChartOrder = (a: StrategyCell, b: StrategyCell): number =>
  STRATEGY_HANDS.indexOf(a.hand) - STRATEGY_HANDS.indexOf(b.hand) ||
  a.value - b.value ||
  a.upCard - b.upCard;
