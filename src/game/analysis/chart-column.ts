import {
  type Action,
  blackjackOutcome,
  type Card,
  handActions,
  type Rules,
  totalOf,
} from '../engine';
import type { Hands } from './hands';
import type { Opening, Openings } from './openings';
import { type StrategyCell, valueOf } from './strategy';
import { keyOf, POINT_CARDS } from './unseen';
import { bestOf } from './worth';

interface Holding {
  cards: readonly Card[];
  chance: number;
}

type Cell = Omit<StrategyCell, 'upCard'>;

const HIT_OR_STAND: readonly Action[] = ['hit', 'stand'];

/** One blackjack with the bonus cards and one without. */
const BLACKJACKS: readonly Opening[] = [
  ['AH', 'KH'],
  ['AS', 'JS'],
];

/** The chart's cells for one up card. */
export function chartColumn(openings: Openings): StrategyCell[] {
  const upCard = valueOf(openings.upCard);
  const cells = [...totalCells(openings.hands), ...pairCells(openings), ...evenMoney(openings)];
  return cells.map(({ hand, value, ...actions }) => ({ hand, value, upCard, ...actions }));
}

/** A total takes the action that is best on average over the hands that make it. */
function totalCells(hands: Hands): Cell[] {
  const rows = new Map<string, Holding[]>();
  for (const holding of holdingsOf(hands)) {
    const { total, soft } = totalOf(holding.cards);
    const row = `${total} ${String(soft)}`;
    if (total < 21) rows.set(row, [...(rows.get(row) ?? []), holding]);
  }
  return [...rows.values()].map((row) => totalCell(hands, row));
}

function totalCell(hands: Hands, row: readonly Holding[]): Cell {
  const best = (actions: readonly Action[], holdings: readonly Holding[]) =>
    bestOf(actions, (action) =>
      holdings.reduce((sum, { cards, chance }) => sum + chance * hands.worth(cards, action).net, 0),
    );
  const offeredTo = ({ cards }: Holding) => handActions(hands.rules, cards, 1);

  // Pairs have cells of their own, so they count only for a total that nothing else makes.
  const twoCards = row.filter(({ cards }) => cards.length === 2);
  const unpaired = twoCards.filter((holding) => !offeredTo(holding).includes('split'));
  const dealt = unpaired.length > 0 ? unpaired : twoCards;
  const drawn = row.filter(({ cards }) => cards.length > 2);

  const sample = dealt[0] as Holding;
  const plain = best(HIT_OR_STAND, [...dealt, ...drawn]);
  const others = offeredTo(sample).filter((each) => each === 'double' || each === 'surrender');
  const action = best([plain, ...others], dealt);
  const fallback = action !== plain && drawn.length > 0 ? best(HIT_OR_STAND, drawn) : plain;
  const { total, soft } = totalOf(sample.cards);
  return { hand: soft ? 'soft' : 'hard', value: total, action, fallback };
}

/** Every hand that best play comes to hold without splitting, with the chance that it does. */
function holdingsOf(hands: Hands): Holding[] {
  const holdings = new Map<number, Holding>([[0, { cards: [], chance: 1 }]]);
  // A map is walked in the order of entry, so all ways into a hand are added before its turn.
  for (const { cards, chance } of holdings.values()) {
    if (cards.length >= 2 && !hits(hands, cards)) continue;
    hands.unseen.without(cards).forEachDraw((card, drawChance) => {
      const next = [...cards, card];
      const before = holdings.get(keyOf(next))?.chance ?? 0;
      holdings.set(keyOf(next), { cards: next, chance: before + chance * drawChance });
    });
  }
  return [...holdings.values()].filter(({ cards }) => cards.length >= 2);
}

function hits(hands: Hands, cards: readonly Card[]): boolean {
  const offered = handActions(hands.rules, cards, 1).filter((action) => action !== 'split');
  return offered.length > 0 && hands.choose(cards, offered) === 'hit';
}

function pairCells(openings: Openings): Cell[] {
  return POINT_CARDS.map((card): Opening => [card, card])
    .filter((pair) => openings.offered(pair).includes('split'))
    .map((pair) => {
      const action = openings.choose(pair);
      const others = fallbacksOf(openings.hands.rules, pair, action);
      const fallback = bestOf(others, (each) => openings.worth(pair, each).net);
      return { hand: 'pair', value: valueOf(pair[0]), action, fallback };
    });
}

function fallbacksOf(rules: Rules, pair: Opening, action: Action): readonly Action[] {
  if (action === 'split') return HIT_OR_STAND;
  // Split aces that may split again may not hit.
  const afterSplit = handActions(rules, pair, 2);
  return afterSplit.includes('split') && !afterSplit.includes('hit')
    ? afterSplit
    : [...HIT_OR_STAND, 'split'];
}

function evenMoney(openings: Openings): Cell[] {
  const kinds = new Map(
    BLACKJACKS.map((cards) => [blackjackOutcome(openings.hands.rules, cards), cards]),
  );
  return [...kinds]
    .filter(([, cards]) => openings.offered(cards).includes('even_money'))
    .map(([hand, cards]) => {
      return { hand, value: 21, action: openings.choose(cards), fallback: 'decline' };
    });
}
