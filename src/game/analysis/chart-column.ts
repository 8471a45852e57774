import { type Action, blackjackOutcome, handActions, type Rules, totalOf } from '../engine';
import type { Hands } from './hands';
import type { Holding } from './holdings';
import type { Opening, Openings } from './openings';
import { type CardCountPlay, type StrategyCell, valueOf } from './strategy';
import { indexOf, POINT_CARDS } from './unseen';
import { bestOf } from './worth';

/** A holding, and the chance that best play comes to it. */
interface Reached {
  holding: Holding;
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
  const rows = new Map<string, Reached[]>();
  for (const reached of reachedBy(hands)) {
    const { total, soft } = totalOf(reached.holding.cards);
    const name = `${total} ${String(soft)}`;
    if (!rows.has(name)) rows.set(name, []);
    rows.get(name)?.push(reached);
  }
  const cellOf = hands.rules.charlieCards ? charlieCell : totalCell;
  return [...rows.values()].map((row) => cellOf(hands, row));
}

const bestOver = (hands: Hands, actions: readonly Action[], among: readonly Reached[]): Action =>
  bestOf(actions, (action) =>
    among.reduce((sum, { holding, chance }) => sum + chance * hands.worth(holding, action).net, 0),
  );

/** Each card brings a Charlie nearer, so the cell is for two cards, and longer hands are judged apart. */
function charlieCell(hands: Hands, row: readonly Reached[]): Cell {
  const withCards = (count: number) => row.filter(({ holding }) => holding.cards.length === count);
  const cell = totalCell(hands, withCards(2));
  const byCardCount = [...new Set(row.map(({ holding }) => holding.cards.length))]
    .filter((cards) => cards > 2)
    .map((cards): CardCountPlay => ({
      cards,
      action: bestOver(hands, HIT_OR_STAND, withCards(cards)),
    }))
    .filter(({ action }) => action !== cell.fallback);
  return byCardCount.length > 0 ? { ...cell, byCardCount } : cell;
}

function totalCell(hands: Hands, row: readonly Reached[]): Cell {
  const offeredTo = ({ holding }: Reached) => handActions(hands.rules, holding.cards, 1);

  // Pairs have cells of their own, so they count only for a total that nothing else makes.
  const twoCards = row.filter(({ holding }) => holding.cards.length === 2);
  const unpaired = twoCards.filter((reached) => !offeredTo(reached).includes('split'));
  const dealt = unpaired.length > 0 ? unpaired : twoCards;
  const drawn = row.filter(({ holding }) => holding.cards.length > 2);

  const sample = dealt[0] as Reached;
  const plain = bestOver(hands, HIT_OR_STAND, [...dealt, ...drawn]);
  const others = offeredTo(sample).filter((each) => each === 'double' || each === 'surrender');
  const action = bestOver(hands, [plain, ...others], dealt);
  const fallback =
    action !== plain && drawn.length > 0 ? bestOver(hands, HIT_OR_STAND, drawn) : plain;
  const { total, soft } = totalOf(sample.holding.cards);
  return { hand: soft ? 'soft' : 'hard', value: total, action, fallback };
}

/** Every holding on which best play comes to decide without splitting. */
function reachedBy(hands: Hands): Reached[] {
  const reached: Reached[] = [];
  const chances = new Map([[hands.holdings.of([]), 1]]);
  // A map is walked in the order of entry, so all ways into a holding are added before its turn.
  chances.forEach((chance, holding) => {
    if (holding.cards.length >= 2) {
      if (holding.actions.length === 0) return;
      reached.push({ holding, chance });
      if (hands.choose(holding, holding.actions) !== 'hit') return;
    }
    hands.unseen.without(holding.cards).forEachDraw((card, drawChance) => {
      const next = holding.next[indexOf(card)];
      if (next) chances.set(next, (chances.get(next) ?? 0) + chance * drawChance);
    });
  });
  return reached;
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
