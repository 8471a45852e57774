import {
  type Action,
  blackjackOutcome,
  type Card,
  costOf,
  DECK,
  handActions,
  insuranceActions,
  insurancePayoutOf,
  isAce,
  isBlackjack,
  payoutOf,
  RANKS,
  type Rules,
  type SideBetKind,
  type SideBetLine,
  sideBetOutcomeOf,
  sideBetPayoutOf,
} from '../engine';
import { findBestPairs } from './best-pairs';

/** The most that can be bet in one round. */
export interface GreatestBets {
  seats: number;
  bet: number;
  sideBet: number;
}

/** If the dealer has no blackjack, the dealer busts. */
interface DealerStart {
  upCard: Card;
  hasBlackjack: boolean;
}

export interface BestDeal extends DealerStart {
  /** The first two cards of each seat. */
  hands: Cards[];
  /** What the round pays to all seats, the stakes included. */
  payout: number;
}

type Cards = [Card, Card];

const cardsAt = (first: number, second: number) => [DECK[first], DECK[second]] as Cards;

/** Every two cards. The index is the first card's place in `DECK` times 52, plus the second card's place. */
const HANDS = DECK.flatMap((_, first) => DECK.map((_, second) => cardsAt(first, second)));

/** The key is a kind and an up card, so this cache stays small. */
const decided = new Map<string, (SideBetLine | 'lose')[]>();

function outcomesOf(kind: SideBetKind, upCard: Card) {
  const key = `${kind} ${upCard}`;
  const outcomes =
    decided.get(key) ?? HANDS.map((cards) => sideBetOutcomeOf(kind, [...cards, upCard]));
  decided.set(key, outcomes);
  return outcomes;
}

/** The most bets that a seat can put on these cards, by splitting and doubling. */
function countBets(rules: Rules, [first, second]: Cards): number {
  const offers = (action: Action, card: Card, hands: number) =>
    handActions(rules, [first, card], hands).includes(action);
  let hands = 1;
  while (offers('split', second, hands)) hands += 1;
  const draws = hands === 1 ? [second] : RANKS.map((rank): Card => `${rank}S`);
  return draws.some((card) => offers('double', card, hands)) ? 2 * hands : hands;
}

function mainPayoutOf(rules: Rules, cards: Cards, bet: number, dealer: DealerStart): number {
  const offers = isAce(dealer.upCard) ? insuranceActions(rules, cards) : [];
  const evenMoney = offers.includes('even_money') ? payoutOf(rules, 'even_money', bet) : 0;
  const insurance = offers.includes('insure') ? costOf('insure', bet) : 0;
  if (dealer.hasBlackjack) {
    const hand = payoutOf(rules, isBlackjack(cards) ? 'push' : 'lose', bet);
    return Math.max(evenMoney, hand + insurancePayoutOf(insurance, true));
  }
  return isBlackjack(cards)
    ? Math.max(evenMoney, payoutOf(rules, blackjackOutcome(rules, cards), bet))
    : payoutOf(rules, 'win', bet * countBets(rules, cards));
}

/** Up cards that differ only in ways that no wager of this game sees are tried once. */
function dealersIn(rules: Rules): DealerStart[] {
  const ranks = rules.sideBets ? RANKS : (['6', 'A'] as const);
  const suits =
    rules.sideBets && rules.spadeBlackjackPays !== 'none'
      ? (['H', 'C', 'S'] as const)
      : (['H'] as const);
  const upCards = ranks.flatMap((rank) => suits.map((suit): Card => `${rank}${suit}`));
  return [
    ...upCards.map((upCard) => ({ upCard, hasBlackjack: false })),
    ...upCards.filter(isAce).map((upCard) => ({ upCard, hasBlackjack: true })),
  ];
}

/**
 * Finds the deal after which a round can pay the most. The deal uses only cards that the shoe holds.
 * The later cards are assumed to be there, which can only raise the figure.
 */
export function findBestDeal(rules: Rules, { seats, bet, sideBet }: GreatestBets): BestDeal {
  const mainPayoutsAgainst = (dealer: DealerStart) =>
    HANDS.map((cards) => mainPayoutOf(rules, cards, bet, dealer));
  const usual = mainPayoutsAgainst({ upCard: '6H', hasBlackjack: false });
  const deals = dealersIn(rules).map((dealer): BestDeal => {
    const payouts = (rules.sideBets ?? []).reduce(
      (sums, rule) =>
        outcomesOf(rule.kind, dealer.upCard).map(
          (outcome, index) => (sums[index] as number) + sideBetPayoutOf(rule, outcome, sideBet),
        ),
      isAce(dealer.upCard) ? mainPayoutsAgainst(dealer) : usual,
    );
    const worth = (first: number, second: number) =>
      payouts[first * DECK.length + second] as number;
    const supply = DECK.map((card) => rules.decks - Number(card === dealer.upCard));
    const pairs = findBestPairs(supply, seats, worth);
    const payout = pairs.reduce((sum, pair) => sum + worth(...pair), 0);
    return { ...dealer, hands: pairs.map((pair) => cardsAt(...pair)), payout };
  });
  return deals.reduce((best, deal) => (deal.payout > best.payout ? deal : best));
}
