import { type Format, formatOf, type RoundRecord, show } from '../../evidence';
import { isObject, linesOfKind, type Rules, type SideBetRule } from '../../game/engine';

const SPLIT_ACES: Record<Rules['splitAces'], string> = {
  play: 'Split aces are played like any other hand.',
  one_card: 'Split aces get one card each.',
  resplit: 'Split aces get one card each, but a new pair of aces may be split again.',
};

/** A sentence for each rule. Rules that the record's format does not allow are shown as they are stored. */
export function describeRules({ format, rules }: RoundRecord): string[] {
  if (!isObject(rules) || (formatOf(format) as Format).faultsIn({ ...rules }).length > 0)
    return [`These rules cannot be played: ${show(rules)}`];
  const { decks, doubleMin, doubleMax, maxHands, charlieCards, spadeBlackjackPays } = rules;
  const splits = maxHands > 1;
  return [
    `${decks === 1 ? 'One deck' : `${decks} decks`}, shuffled before every round.`,
    rules.holeCard === 'peek'
      ? 'The dealer takes a face-down card, and checks for blackjack before the players decide.'
      : 'The dealer takes a second card after the players. A dealer blackjack also takes doubles and splits.',
    `The dealer draws to 16, and ${rules.dealerHitsSoft17 ? 'hits a soft 17' : 'stands on every 17'}.`,
    `Blackjack pays ${rules.blackjackPays}.`,
    spadeBlackjackPays !== 'none' && `The ace and jack of spades pay ${spadeBlackjackPays}.`,
    doubleMin === 2 && doubleMax === 20
      ? 'Any two cards may be doubled.'
      : `Two cards that total ${doubleMin} to ${doubleMax} may be doubled.`,
    splits
      ? `Two cards of the same ${rules.splitBy} may be split, into at most ${maxHands} hands.`
      : 'Pairs cannot be split.',
    splits && `A split hand ${rules.doubleAfterSplit ? 'may' : 'may not'} be doubled.`,
    splits && SPLIT_ACES[rules.splitAces],
    rules.surrender ? 'A hand may be surrendered for half its bet.' : 'There is no surrender.',
    rules.insurance ? 'Insurance is offered against an ace.' : 'There is no insurance.',
    rules.evenMoney && 'A blackjack may take even money against an ace.',
    !!charlieCards &&
      `A hand of ${charlieCards} cards that is not bust wins 1:1, unless the dealer has a blackjack.`,
    ...(rules.sideBets ?? []).map(describeSideBet),
  ].filter((sentence) => sentence !== false);
}

function describeSideBet({ kind, pays }: SideBetRule): string {
  const lines = linesOfKind(kind).map(
    (line) => `${line.replace(/[A-Z]/g, ' $&').toLowerCase()} ${pays[line] ?? 0}:1`,
  );
  return `The side bet ${kind} pays: ${lines.join(', ')}.`;
}
