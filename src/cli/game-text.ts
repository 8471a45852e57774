import type {
  FullAnalysis,
  SideBetAnalysis,
  SimulationResult,
  StrategyCell,
} from '../game/analysis';
import type { Action } from '../game/engine';

const LETTERS: Partial<Record<Action, string>> = {
  hit: 'H',
  stand: 'S',
  double: 'D',
  split: 'P',
  surrender: 'R',
};

const LEGEND = [
  'H hit, S stand, D double, P split, R surrender. A small letter is what to do when the',
  'capital is not offered. A pair that may not be split is played as its total.',
];

const percent = (figure: number): string => `${figure.toFixed(4)}%`;

const columns = (rows: readonly (readonly [string, string])[]): string[] =>
  rows.map(([label, figure]) => `${label.padEnd(30)}${figure}`);

const edgeOf = (edge: number, what: string): string =>
  `${percent(edge)}${edge < 0 ? ` (the ${what} favours the player)` : ''}`;

const intervalOf = (of: Pick<SimulationResult, 'rtpLowPercent' | 'rtpHighPercent'>): string =>
  `${percent(of.rtpLowPercent)} to ${percent(of.rtpHighPercent)}`;

const sideBetLines = (sideBet: SideBetAnalysis): string[] => [
  '',
  `Side bet ${sideBet.kind}`,
  ...columns([
    ['  House edge', edgeOf(sideBet.houseEdgePercent, 'side bet')],
    ['  Return', percent(sideBet.rtpPercent)],
    ['  Standard deviation', `${sideBet.standardDeviation.toFixed(4)} bets`],
    ...sideBet.lines.map(
      ({ outcome, pays, chancePercent }) =>
        [`  ${outcome} at ${pays}:1`, `${percent(chancePercent)} of deals`] as const,
    ),
  ]),
];

export function analysisText(analysis: FullAnalysis): string {
  const { houseEdgePercent: edge, standardDeviation, strategy } = analysis;
  const method =
    analysis.standardDeviationMethod === 'exact' ? 'exact' : 'split rounds by seeded simulation';
  return [
    ...columns([
      ['House edge', edgeOf(edge, 'game')],
      ['Return on the first bet', percent(analysis.rtpPercent)],
      ['Return on all stakes', percent(analysis.rtpOfAllStakesPercent)],
      ['Standard deviation', `${standardDeviation.toFixed(4)} bets (${method})`],
      ['Cost of a free chip', `${percent(analysis.freeChipCostPercent)} of its value`],
    ]),
    ...analysis.sideBets.flatMap(sideBetLines),
    '',
    ...chartLines(strategy),
    ...cardCountLines(strategy),
    '',
    ...LEGEND,
    insuranceAdvice(strategy),
  ].join('\n');
}

export function simulationText(result: SimulationResult, seed: string): string {
  const interval = `${result.confidencePercent}% confidence interval`;
  const exact =
    result.sideBets.length > 0 ? 'returns of the chart and side bets' : 'return of the chart';
  return [
    ...columns([
      ['Rounds', result.rounds.toLocaleString('en')],
      ['Seed', seed],
      ['Return on the first bet', percent(result.rtpPercent)],
      [interval, intervalOf(result)],
      ['Exact, playing by the chart', percent(result.exactChartRtpPercent)],
      ['Exact, with the best play', percent(result.exactRtpPercent)],
      ['Return on all stakes', percent(result.rtpOfAllStakesPercent)],
      ['Standard deviation', `${result.standardDeviation.toFixed(4)} bets`],
    ]),
    ...result.sideBets.flatMap((sideBet) => [
      '',
      `Side bet ${sideBet.kind}${sideBet.agrees ? '' : ' DISAGREES'}`,
      ...columns([
        ['  Return', percent(sideBet.rtpPercent)],
        [`  ${interval}`, intervalOf(sideBet)],
        ['  Exact', percent(sideBet.exactRtpPercent)],
      ]),
    ]),
    '',
    `The simulation ${result.agrees ? 'agrees' : 'DISAGREES'} with the exact ${exact}.`,
  ].join('\n');
}

/** For each number of cards, the totals that the Charlie rule plays in another way. */
function cardCountLines(strategy: readonly StrategyCell[]): string[] {
  const counts = strategy.flatMap(({ byCardCount = [] }) => byCardCount.map(({ cards }) => cards));
  return [...new Set(counts)]
    .sort((a, b) => a - b)
    .flatMap((count) => {
      const playIn = (cell: StrategyCell) => cell.byCardCount?.find(({ cards }) => cards === count);
      const changed = strategy.filter(playIn);
      const cells = strategy
        .filter(({ hand, value }) =>
          changed.some((cell) => cell.hand === hand && cell.value === value),
        )
        .map((cell) => ({ ...cell, action: playIn(cell)?.action ?? cell.fallback }));
      return ['', `With ${count} cards, play these totals as follows:`, ...chartLines(cells)];
    });
}

/** Neighbouring totals that are played alike share a line. */
function chartLines(strategy: readonly StrategyCell[]): string[] {
  const line = (label: string, cells: readonly string[]) =>
    `${label.padEnd(12)}${cells.map((cell) => cell.padEnd(4)).join('')}`.trimEnd();
  const rows: { first: StrategyCell; last: number; plays: string[] }[] = [];
  for (const first of strategy.filter(({ upCard }) => upCard === 2)) {
    const { hand, value } = first;
    const plays = strategy.filter((cell) => cell.hand === hand && cell.value === value).map(playOf);
    const above = rows.at(-1);
    const follows = hand !== 'pair' && above?.first.hand === hand && above.last === value - 1;
    if (follows && above.plays.join() === plays.join()) {
      above.last = value;
    } else rows.push({ first, last: value, plays });
  }
  return [
    line('Dealer', [2, 3, 4, 5, 6, 7, 8, 9, 10, 11].map(cardName)),
    ...rows.map(({ first, last, plays }) => line(labelOf(first, last), plays)),
  ];
}

function labelOf({ hand, value }: StrategyCell, last: number): string {
  if (hand === 'pair') return `pair ${cardName(value)}`;
  return last === value ? `${hand} ${value}` : `${hand} ${value}-${last}`;
}

function playOf({ action, fallback }: StrategyCell): string {
  const otherwise = action === 'double' || action === 'surrender' ? LETTERS[fallback] : '';
  return `${LETTERS[action] ?? ''}${otherwise?.toLowerCase() ?? ''}`;
}

function insuranceAdvice(strategy: readonly StrategyCell[]): string {
  const cells = strategy.filter(({ fallback }) => fallback === 'decline');
  const taken = cells.filter(({ action }) => action === 'even_money');
  if (cells.length === 0) return 'Never insure.';
  if (taken.length === 0) return 'Never insure or take even money.';
  if (taken.length === cells.length) return 'Never insure. Take even money.';
  const when = taken[0]?.hand === 'blackjack' ? 'except' : 'only';
  return `Never insure. Take even money, ${when} with the ace and jack of spades.`;
}

const cardName = (value: number): string => (value === 11 ? 'A' : String(value));
