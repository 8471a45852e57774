import type { Shoe } from '../engine/card';
import type { Felt } from '../engine/felt';
import { Round, type RoundStatus } from '../engine/round';
import type { Rules } from '../engine/rules';
import { handTurn, insuranceTurn, type Turn } from '../engine/turn';
import type { Hashes } from '../fairness/hashes';
import type { Seeds } from '../fairness/seeds';
import { shuffledShoe } from '../fairness/shuffle';

/** How the rounds of one `format` are played and checked. A released format never changes. */
export interface Format {
  number: number;
  /** Every rule that its games have, and no other. */
  ruleNames: readonly (keyof Rules)[];
  shoeOf(hashes: Hashes, seeds: Seeds, rules: Rules): Shoe;
  newRound(rules: Rules, shoe: Shoe): Round;
  /** The decision that an open round waits for, from what lies on the table alone. */
  turnAt(rules: Rules, felt: Felt, status: RoundStatus, step: number): Turn | null;
}

const FIRST: Format = {
  number: 1,
  ruleNames: [
    'decks',
    'holeCard',
    'dealerHitsSoft17',
    'blackjackPays',
    'spadeBlackjackPays',
    'doubleMin',
    'doubleMax',
    'doubleAfterSplit',
    'splitBy',
    'maxHands',
    'splitAces',
    'surrender',
    'insurance',
    'evenMoney',
  ],
  shoeOf: (hashes, seeds, { decks }) => shuffledShoe(hashes, seeds, decks),
  newRound: (rules, shoe) => new Round(rules, shoe),
  turnAt: (rules, felt, status, step) =>
    (status === 'insurance' ? insuranceTurn : handTurn)(rules, felt, step),
};

/** Oldest first. */
export const FORMATS: readonly Format[] = [FIRST];

/** Undefined for a format from a later release. */
export const formatOf = (number: unknown): Format | undefined =>
  FORMATS.find((format) => format.number === number);

/** The oldest format that has all of a game's rules, so that the most verifiers can read its rounds. */
export const formatFor = (rules: Rules): Format | undefined =>
  FORMATS.find(({ ruleNames }) =>
    Object.keys(rules).every((name) => (ruleNames as readonly string[]).includes(name)),
  );
