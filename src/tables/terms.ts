import type { Terms } from '../evidence';
import { type Game, type Rules, shoeSuffices, smallestBetStep, topOddsOf } from '../game/engine';
import { type FieldFault, MAX_AMOUNT, refusalOf } from '../infra/common';

type Limits = Pick<Terms, 'minBet' | 'maxBet'>;

const DAY_SECONDS = 86_400;

/** This bound keeps the most that a round can pay below 2^53. */
const greatestSideBetIn = ({ sideBets = [] }: Rules): number =>
  Math.min(MAX_AMOUNT, Math.floor((10 * MAX_AMOUNT) / topOddsOf(...sideBets)));

/** A tenth of `maxBet`, because a side bet can pay 100:1. */
const defaultMaxSideBet = (
  rules: Rules,
  { minBet, maxBet, minSideBet = minBet }: Partial<Terms> & Limits,
): number => Math.min(Math.max(Math.floor(maxBet / 10), minSideBet), greatestSideBetIn(rules));

/** A game without side bets gets only what was asked for, which `checkTable` refuses. */
function sideLimitsFor(rules: Rules, asked: Partial<Terms> & Limits): Partial<Terms> {
  const { minBet, minSideBet, maxSideBet } = asked;
  if (!rules.sideBets)
    return { ...(minSideBet && { minSideBet }), ...(maxSideBet && { maxSideBet }) };
  const most = maxSideBet ?? defaultMaxSideBet(rules, asked);
  return { minSideBet: minSideBet ?? Math.min(minBet, most), maxSideBet: most };
}

export function termsFor(game: Game, asked: Partial<Terms> & Limits): Terms {
  const { mode = 'solo', seats = game.seats } = asked;
  const solo = mode === 'solo';
  return {
    mode,
    seats,
    maxSeatsPerPlayer: asked.maxSeatsPerPlayer ?? (solo ? seats : 1),
    minBet: asked.minBet,
    maxBet: asked.maxBet,
    betStep: asked.betStep ?? smallestBetStep(game.rules),
    bettingSeconds: asked.bettingSeconds ?? 15,
    turnSeconds: asked.turnSeconds ?? (solo ? DAY_SECONDS : 20),
    minRoundSeconds: asked.minRoundSeconds ?? 0,
    ...sideLimitsFor(game.rules, asked),
  };
}

/** A `maxSideBet` that is at its default falls with `maxBet`. It never rises unless the change says so. */
export function termsAfter(rules: Rules, before: Terms, change: Partial<Terms>): Terms {
  const terms = { ...before, ...change };
  const { maxSideBet } = before;
  if (
    change.maxSideBet ||
    terms.maxBet >= before.maxBet ||
    maxSideBet !== defaultMaxSideBet(rules, before)
  )
    return terms;
  return { ...terms, maxSideBet: Math.min(maxSideBet, defaultMaxSideBet(rules, terms)) };
}

export const chipsFor = ({ minBet, maxBet }: Limits): number[] =>
  [1, 5, 25, 100, 500].map((times) => minBet * times).filter((chip) => chip <= maxBet);

export const freeSeatsOf = ({ seats }: Terms, taken: readonly unknown[]): number[] =>
  Array.from({ length: seats }, (_, index) => index + 1).filter((seat) => !taken.includes(seat));

/** Refuses a table at which a payout could need rounding, or the shoe could run out. */
export function checkTable(rules: Rules, terms: Terms, chips: readonly number[] | null): void {
  const { minBet, maxBet, betStep, seats, maxSeatsPerPlayer } = terms;
  const wholeStep = smallestBetStep(rules);
  const faults: FieldFault[] = [];
  const demand = (holds: boolean, field: string, message: string) => {
    if (!holds) faults.push({ field, message: `${field} ${message}` });
  };
  const ofStep = `a multiple of the bet step, ${betStep} minor units`;

  demand(
    betStep % wholeStep === 0,
    'betStep',
    `must be a multiple of ${wholeStep} minor units, or a payout would need rounding`,
  );
  demand(minBet % betStep === 0, 'minBet', `must be ${ofStep}`);
  demand(maxBet % betStep === 0, 'maxBet', `must be ${ofStep}`);
  demand(minBet <= maxBet, 'minBet', 'must not be above maxBet');
  demand(
    (chips ?? []).every((chip) => chip % betStep === 0),
    'chips',
    `must each be ${ofStep}`,
  );
  demand(maxSeatsPerPlayer <= seats, 'maxSeatsPerPlayer', `must not be above seats, ${seats}`);
  demand(
    shoeSuffices(rules, seats),
    'seats',
    `must be fewer than ${seats}, or this game's shoe could run out`,
  );
  if (rules.sideBets) {
    const [{ minSideBet = 0, maxSideBet = 0 }, greatest] = [terms, greatestSideBetIn(rules)];
    demand(
      minSideBet <= maxSideBet,
      'minSideBet',
      `must not be above maxSideBet, ${maxSideBet} minor units`,
    );
    demand(
      maxSideBet <= greatest,
      'maxSideBet',
      `must not be above ${greatest} minor units at these odds`,
    );
  } else {
    for (const field of ['minSideBet', 'maxSideBet'] as const)
      demand(terms[field] === undefined, field, 'needs a game with side bets');
  }
  if (faults.length > 0) throw refusalOf('invalid_table', faults);
}
