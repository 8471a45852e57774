import {
  DECK,
  linesOfKind,
  type Rules,
  type SideBetKind,
  type SideBetLine,
  sideBetOutcomeOf,
  sideBetPayoutOf,
  type SideBetRule,
} from '../engine';
import { rounded } from './statistics';

/** For a full shoe. All of it is exact. */
export interface SideBetAnalysis {
  kind: SideBetKind;
  /** Negative when it favours the player. */
  houseEdgePercent: number;
  rtpPercent: number;
  /** Of one bet's result, in stakes. */
  standardDeviation: number;
  /** Best first, with the odds to one. A line that so few decks cannot deal is left out. */
  lines: { outcome: SideBetLine; pays: number; chancePercent: number }[];
}

/** In how many ways the three cards can be dealt, by outcome. */
type Ways = Map<SideBetLine | 'lose', number>;

/** The key is a kind and a number of decks, so this cache stays small. */
const counted = new Map<string, Ways>();

function waysOf(kind: SideBetKind, decks: number): Ways {
  const known = counted.get(`${kind} ${decks}`);
  if (known) return known;
  const ways: Ways = new Map();
  for (const first of DECK) {
    for (const second of DECK) {
      for (const upCard of DECK) {
        const seconds = decks - Number(second === first);
        const upCards = decks - Number(upCard === first) - Number(upCard === second);
        const outcome = sideBetOutcomeOf(kind, [first, second, upCard]);
        ways.set(outcome, (ways.get(outcome) ?? 0) + decks * seconds * upCards);
      }
    }
  }
  counted.set(`${kind} ${decks}`, ways);
  return ways;
}

function analyzeSideBet(rule: SideBetRule, decks: number): SideBetAnalysis {
  const ways = waysOf(rule.kind, decks);
  const sumOf = (worth: (net: number) => number) =>
    [...ways].reduce(
      (sum, [outcome, count]) => sum + count * worth(sideBetPayoutOf(rule, outcome, 1) - 1),
      0,
    );
  const all = sumOf(() => 1);
  const mean = sumOf((net) => net) / all;
  const houseEdgePercent = rounded(-100 * mean);
  return {
    kind: rule.kind,
    houseEdgePercent,
    rtpPercent: rounded(100 - houseEdgePercent),
    standardDeviation: rounded(Math.sqrt(sumOf((net) => net * net) / all - mean ** 2)),
    lines: linesOfKind(rule.kind)
      .filter((outcome) => ways.get(outcome))
      .map((outcome) => ({
        outcome,
        pays: sideBetPayoutOf(rule, outcome, 1) - 1,
        chancePercent: rounded((100 * (ways.get(outcome) ?? 0)) / all),
      })),
  };
}

export const analyzeSideBets = ({ sideBets = [], decks }: Rules): SideBetAnalysis[] =>
  sideBets.map((rule) => analyzeSideBet(rule, decks));
