import fc from 'fast-check';
import { Round } from '../../src/game/engine/round';
import { shoeSuffices } from '../../src/game/engine/rules';
import { smallestBetStep } from '../../src/game/engine/paytable';
import { linesOfKind, SIDE_BET_KINDS } from '../../src/game/engine/side-bets';

/** A shoe that deals these cards from the left, and fails when asked for more. */
export function stackedShoe(cards) {
  const left = cards.split(' ');
  const draw = () => {
    if (left.length === 0) throw new Error('the stacked shoe ran out');
    return left.shift();
  };
  return Object.assign(draw, { left });
}

export function placeBets(round, bets) {
  for (const { seat, amount, grantId, sideBets = [] } of bets) {
    round.bet(seat, amount, grantId);
    for (const sideBet of sideBets) round.sideBet(seat, sideBet.kind, sideBet.amount);
  }
}

export function playRound(rules, { bet = 100, sideBets, shoe, actions = [] }) {
  const round = new Round(rules, stackedShoe(shoe));
  placeBets(round, [{ seat: 1, amount: bet, sideBets }]);
  round.deal();
  for (const action of actions) round.act(action);
  return round;
}

const odds = fc
  .tuple(fc.integer({ min: 1, max: 100 }), fc.integer({ min: 1, max: 100 }))
  .map((sides) => sides.join(':'));

const anySideBet = (kind) =>
  fc.record(
    {
      kind: fc.constant(kind),
      pays: fc.record(
        Object.fromEntries(
          linesOfKind(kind).map((line) => [line, fc.integer({ min: 1, max: 1000 })]),
        ),
        { noNullPrototype: true },
      ),
    },
    { noNullPrototype: true },
  );

const anySideBets = fc
  .shuffledSubarray(SIDE_BET_KINDS, { minLength: 1 })
  .chain((kinds) => fc.tuple(...kinds.map(anySideBet)));

/** About half have side bets, and about half have the Charlie rule. */
export const anyRules = fc
  .record({
    decks: fc.integer({ min: 1, max: 8 }),
    holeCard: fc.constantFrom('none', 'peek'),
    dealerHitsSoft17: fc.boolean(),
    blackjackPays: odds,
    spadeBlackjackPays: fc.oneof(fc.constant('none'), odds),
    doubleMin: fc.integer({ min: 2, max: 11 }),
    doubleMax: fc.integer({ min: 11, max: 20 }),
    doubleAfterSplit: fc.boolean(),
    splitBy: fc.constantFrom('rank', 'value'),
    maxHands: fc.integer({ min: 1, max: 4 }),
    splitAces: fc.constantFrom('play', 'one_card', 'resplit'),
    surrender: fc.boolean(),
    insurance: fc.boolean(),
    evenMoney: fc.boolean(),
    sideBets: fc.oneof(fc.constant(null), anySideBets),
    charlieCards: fc.constantFrom(null, null, null, null, 5, 5, 6, 7, 8),
  })
  .map(({ sideBets, charlieCards, ...rules }) => ({
    ...rules,
    surrender: rules.surrender && rules.holeCard === 'peek',
    ...(sideBets && { sideBets }),
    ...(charlieCards && { charlieCards }),
  }));

/** Rules, seeds, bets that a table would take, and numbers that pick each decision. */
export const anyPlay = fc
  .record({
    rules: anyRules,
    serverSeed: fc.uint8Array({ minLength: 32, maxLength: 32 }),
    seats: fc.uniqueArray(fc.integer({ min: 1, max: 7 }), { minLength: 1, maxLength: 7 }),
    steps: fc.integer({ min: 1, max: 1000 }),
    picks: fc.array(fc.nat(59), { minLength: 20, maxLength: 20 }),
  })
  .filter(({ rules, seats }) => shoeSuffices(rules, seats.length))
  .map(({ seats, steps, ...play }) => ({
    ...play,
    bets: seats.map((seat) => ({
      seat,
      amount: (steps + seat) * smallestBetStep(play.rules),
      sideBets: (play.rules.sideBets ?? []).flatMap(({ kind }, index) =>
        play.picks[seat + index] % 3 === 0 ? [] : { kind, amount: steps + index },
      ),
    })),
  }));

/** The bets of `anyPlay`, with a free chip on most seats. */
export const withFreeChips = ({ bets, picks }, grantIdOf) =>
  bets.map((bet) => (picks[bet.seat] % 4 === 0 ? bet : { ...bet, grantId: grantIdOf(bet.seat) }));
