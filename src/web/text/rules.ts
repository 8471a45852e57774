import type { Rules } from '../api/types';
import type { Words } from './words';

/** A sentence that does not apply is false. */
export type Section = [title: string, sentences: (string | false)[]];

/** How a game is dealt, and what a player may choose. */
export function ruleSections({ help }: Words, rules: Rules): Section[] {
  const splits = rules.maxHands > 1;
  const doublesAny = rules.doubleMin === 2 && rules.doubleMax === 20;
  return [
    [
      help.dealing,
      [
        help.decks({ decks: rules.decks }),
        rules.holeCard === 'peek' ? help.peek : help.noHoleCard,
        rules.dealerHitsSoft17 ? help.hitsSoft17 : help.stands,
        rules.spadeBlackjackPays !== 'none' && help.spadeBonus({ odds: rules.spadeBlackjackPays }),
      ],
    ],
    [
      help.choices,
      [
        help.hitOrStand,
        !!rules.charlieCards && help.charlie({ cards: rules.charlieCards }),
        doublesAny ? help.doubleAny : help.double({ min: rules.doubleMin, max: rules.doubleMax }),
        splits ? help.split[rules.splitBy]({ hands: rules.maxHands }) : help.noSplit,
        splits && (rules.doubleAfterSplit ? help.doubleAfterSplit : help.noDoubleAfterSplit),
        splits && help.splitAces[rules.splitAces],
        rules.surrender && help.surrender,
        rules.insurance && help.insurance,
        rules.evenMoney && help.evenMoney,
      ],
    ],
  ];
}
