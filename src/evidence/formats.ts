import {
  type Action,
  BASIC_DOMAINS,
  basicContradictionsIn,
  CHARLIE_DOMAIN,
  type Domain,
  type Felt,
  type Fields,
  handTurn,
  insuranceTurn,
  isObject,
  malformedRules,
  orAbsent,
  Round,
  type RoundStatus,
  type RuleFault,
  type Rules,
  type Shoe,
  SIDE_BETS_DOMAIN,
  type SideBetKind,
  smallestBetStep,
  timeoutAction,
  type Turn,
} from '../game/engine';
import { type Hashes, type Seeds, shuffledShoe } from '../game/fairness';
import { TABLE_MODES } from './record';
import { oneOf, optional, type Shape, wholeFrom } from './shape';

/** How the rounds of one `format` are played and checked. A released format never changes. */
export interface Format {
  number: number;
  /** The names of exactly the rules that a game of this format has. */
  ruleNames: readonly (keyof Rules)[];
  /** The side bets that its games may have. A new side bet needs a new format, so that older verifiers say why they cannot read it. */
  sideBetKinds: readonly SideBetKind[];
  /** A bet may be a free chip. */
  hasFreeChips: boolean;
  /** Its cards are chosen in a sandbox, so its rounds are never fair. */
  isStacked: boolean;
  /** Empty when these are rules that a game of this format may have. */
  faultsIn(rules: Fields): RuleFault[];
  /** The terms that replay reads from its records. */
  terms: Shape;
  smallestBetStep(rules: Rules): number;
  timeoutAction(turn: Turn): Action;
  shoeOf(hashes: Hashes, seeds: Seeds, rules: Rules): Shoe;
  newRound(rules: Rules, shoe: Shoe): Round;
  /** The decision that an open round waits for, from what lies on the table alone. */
  turnAt(rules: Rules, felt: Felt, status: RoundStatus, step: number): Turn | null;
}

/** The part of a format that says which rules its games have. */
export const withRules = (
  domains: Record<string, Domain>,
  contradictionsIn: (rules: Rules) => RuleFault[],
): Pick<Format, 'ruleNames' | 'faultsIn'> => ({
  ruleNames: Object.keys(domains) as (keyof Rules)[],
  faultsIn(rules) {
    const malformed = malformedRules(rules, domains);
    return malformed.length > 0 ? malformed : contradictionsIn(rules as unknown as Rules);
  },
});

const FIRST: Format = {
  number: 1,
  sideBetKinds: [],
  hasFreeChips: false,
  isStacked: false,
  ...withRules(BASIC_DOMAINS, basicContradictionsIn),
  terms: {
    mode: oneOf(...TABLE_MODES),
    seats: wholeFrom(1),
    maxSeatsPerPlayer: wholeFrom(1),
    minBet: wholeFrom(1),
    maxBet: wholeFrom(1),
    betStep: wholeFrom(1),
    // These must be numbers, or the check for early timeouts would always pass.
    bettingSeconds: wholeFrom(0),
    turnSeconds: wholeFrom(0),
  },
  smallestBetStep,
  timeoutAction,
  shoeOf: (hashes, seeds, { decks }) => shuffledShoe(hashes, seeds, decks),
  newRound: (rules, shoe) => new Round(rules, shoe),
  turnAt: (rules, felt, status, step) =>
    (status === 'insurance' ? insuranceTurn : handTurn)(rules, felt, step),
};

const WITH_SIDE_BETS: Format = {
  ...FIRST,
  number: 2,
  sideBetKinds: ['pair', 'poker'],
  ...withRules({ ...BASIC_DOMAINS, sideBets: SIDE_BETS_DOMAIN }, basicContradictionsIn),
  terms: { ...FIRST.terms, minSideBet: wholeFrom(1), maxSideBet: wholeFrom(1) },
};

/** It can hold any round of the formats before it, so a shared round can move to it when a free chip joins. */
const WITH_PROMOTIONS: Format = {
  ...WITH_SIDE_BETS,
  number: 3,
  hasFreeChips: true,
  ...withRules(
    {
      ...BASIC_DOMAINS,
      sideBets: orAbsent(SIDE_BETS_DOMAIN),
      charlieCards: orAbsent(CHARLIE_DOMAIN),
    },
    basicContradictionsIn,
  ),
  terms: { ...FIRST.terms, minSideBet: optional(wholeFrom(1)), maxSideBet: optional(wholeFrom(1)) },
};

/** Oldest first. */
export const FORMATS: readonly Format[] = [FIRST, WITH_SIDE_BETS, WITH_PROMOTIONS];

/** A stacked round has the number of its game's format plus this. So a verifier that knows no sandbox refuses the round. */
export const STACKED_OFFSET = 1000;

export const stackedFormatOf = (format: Format): Format => ({
  ...format,
  number: format.number + STACKED_OFFSET,
  isStacked: true,
  newRound: (rules, shoe) => new Round(rules, shoe, true),
});

const STACKED_FORMATS = FORMATS.map(stackedFormatOf);

/** Undefined for a format from a later release. */
export const formatOf = (number: unknown): Format | undefined =>
  FORMATS.find((format) => format.number === number) ??
  STACKED_FORMATS.find((format) => format.number === number);

/** The oldest format that has all of a game's rules and side bets, so that the most verifiers can read its rounds. */
export const formatFor = (rules: Rules, usesFreeChips = false): Format | undefined =>
  FORMATS.find(
    ({ ruleNames, sideBetKinds, hasFreeChips }) =>
      (hasFreeChips || !usesFreeChips) &&
      Object.keys(rules).every((name) => (ruleNames as readonly string[]).includes(name)) &&
      (Array.isArray(rules.sideBets) ? rules.sideBets : []).every(
        (rule) => !isObject(rule) || sideBetKinds.includes(rule.kind),
      ),
  );
