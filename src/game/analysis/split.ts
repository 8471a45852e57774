import { type Card, handActions } from '../engine';
import type { Hands } from './hands';
import { indexOf } from './unseen';
import { addWorth, noWorth, type Worth } from './worth';

/** One split hand, by what is known of its second card. */
interface SplitHand {
  any: Worth;
  /** Counts only the cases in which the second card does not match the first. */
  unmatched: Worth;
}

type HandPosition = 'first' | 'other';

/**
 * The worth of splitting a pair of `card`, and again whenever the rules allow. `matches` unseen
 * cards would make a new pair. `squared` leaves out that the hands win and lose together.
 *
 * A hand's play depends on its own cards alone, so what the others draw after their second cards
 * does not change its worth. Only whether those second cards matched does.
 *
 * A free chip stays with the first hand, and the other hands are cash. Without `othersResplit`,
 * only the first hand is split again.
 */
export function splitWorth(hands: Hands, card: Card, matches: number, othersResplit = true): Worth {
  const cardsLeft = hands.unseen.size - 2;
  const matchChance = (gone: number) => (matches - gone) / (cardsLeft - gone);
  const known: Record<HandPosition, SplitHand>[] = [];
  const sum = noWorth();

  /** Adds a hand, given that of the other second cards `matched` did match and `missed` did not. */
  function addHand(
    place: HandPosition,
    kind: keyof SplitHand,
    weight: number,
    matched: number,
    missed: number,
  ): void {
    if (weight === 0 || matched > matches) return;
    if (missed > 0) {
      // "Did not match" is "was any card" less "matched".
      addHand(place, kind, weight, matched, missed - 1);
      addHand(place, kind, -weight, matched + 1, missed - 1);
      return;
    }
    let chance = 1;
    for (let gone = 0; gone < matched; gone++) chance *= matchChance(gone);
    const byPlace = (known[matched] ??= splitHands(hands, card, matched, matchChance(matched)));
    addWorth(sum, weight * chance, byPlace[place][kind]);
  }

  /** Looks at the second cards one by one, for as long as a match would be split. The first miss is the first hand's. */
  function dealOn(matched: number, missed: number): void {
    const handCount = 2 + matched;
    const waiting = handCount - missed;
    const wouldSplit = waiting > 0 && (missed === 0 || othersResplit);
    if (wouldSplit && handActions(hands.rules, [card, card], handCount).includes('split')) {
      dealOn(matched + 1, missed);
      dealOn(matched, missed + 1);
    } else if (missed === 0) {
      addHand('first', 'any', 1, matched, 0);
      addHand('other', 'any', waiting - 1, matched, 0);
    } else {
      addHand('first', 'unmatched', 1, matched, missed - 1);
      addHand('other', 'unmatched', missed - 1, matched, missed - 1);
      addHand('other', 'any', waiting, matched, missed);
    }
  }

  dealOn(0, 0);
  return sum;
}

function splitHands(hands: Hands, card: Card, matched: number, matchChance: number) {
  const unseen = hands.unseen.without(Array<Card>(2 + matched).fill(card));

  function splitHand(stakedAs: Hands): SplitHand {
    const worths = stakedAs.playedAfterSplit(card, 1 + matched);
    const any = noWorth();
    worths.forEach((worth, kind) => addWorth(any, unseen.chanceOf(kind), worth));
    return { any, unmatched: addWorth({ ...any }, -matchChance, worths[indexOf(card)] as Worth) };
  }

  return { first: splitHand(hands), other: splitHand(hands.cash ?? hands) };
}
