import fc from 'fast-check';
import { freeChipsIn } from '../../src/game/engine/free-chips';
import { replayCommands } from '../../src/game/engine/replay';
import { Round } from '../../src/game/engine/round';
import { wagerLinesOf, wagerTotalsOf } from '../../src/game/engine/wagers';
import { shuffledShoe } from '../../src/game/fairness/shuffle';
import { nodeHashes } from '../../src/infra/crypto/node-hashes';
import { sixDeck } from '../../src/game/engine/games';
import { anyPlay, placeBets, stackedShoe, withFreeChips } from '../support/play';

const fresh = ({ rules, serverSeed }) =>
  new Round(rules, shuffledShoe(nodeHashes, { serverSeed, clientSeeds: [] }, rules.decks));
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

/** Plays the same cards and decisions twice: with some seats on free chips, and all in cash. */
function playBoth(plan, steps = Infinity) {
  const [free, cash] = [fresh(plan), fresh(plan)];
  placeBets(
    free,
    withFreeChips(plan, (seat) => `grant-${seat}`),
  );
  placeBets(cash, plan.bets);
  for (const round of [free, cash]) round.deal();
  for (let step = 0; free.turn && step < steps; step++) {
    const { seat, options } = free.turn;
    const isFree = free.felt.seats.find((each) => each.seat === seat).grantId !== undefined;
    expect(options).toEqual(
      cash.turn.options.filter(({ action }) => !isFree || action !== 'surrender'),
    );
    // The last option is the rarest, such as a split.
    const pick = plan.picks[step % plan.picks.length];
    const { action } = pick >= 40 ? options.at(-1) : options[pick % options.length];
    for (const round of [free, cash]) round.act(action);
  }
  return { free, cash };
}

const always = (check) => fc.assert(fc.property(anyPlay, check), { seed: 30, numRuns: 1000 });

it('pays a chip’s hand what cash would win, less the chip, after every action', () => {
  const actions = new Set();
  always((plan) => {
    const { free, cash } = playBoth(plan);
    const expected = cash.felt.seats.map((seat, index) => {
      const { grantId } = free.felt.seats[index];
      const [first, ...others] = seat.hands;
      const payout = grantId ? Math.max(first.payout - seat.bet, 0) : first.payout;
      return { ...seat, grantId, hands: [{ ...first, payout }, ...others] };
    });
    expect(free.felt.seats).toEqual(expected);

    const chips = freeChipsIn(free.events).sort((a, b) => a.seat - b.seat);
    expect(wagerTotalsOf(free.events).staked).toBe(
      wagerTotalsOf(cash.events).staked - sum(chips.map(({ amount }) => amount)),
    );
    expect(chips.map(({ isReturned }) => isReturned)).toEqual(
      expected.filter(({ grantId }) => grantId).map(({ hands }) => hands[0].outcome === 'push'),
    );
    expect(replayCommands(fresh(plan), free.events).events).toEqual(free.events);
    for (const { seat, action } of free.events)
      if (action && chips.some((chip) => chip.seat === seat)) actions.add(action);
  });
  expect([...actions].sort()).toEqual([
    'decline',
    'double',
    'even_money',
    'hit',
    'insure',
    'split',
    'stand',
  ]);
});

it('divides the cash into whole wager lines, and stakes none on a chip', () => {
  always((plan) => {
    const { events } = playBoth(plan).free;
    const lines = wagerLinesOf(events);
    const [staked, paid] = ['staked', 'paid'].map((field) => lines.map((line) => line[field]));
    expect({ staked: sum(staked), paid: sum(paid) }).toEqual(wagerTotalsOf(events));
    expect(
      [...staked, ...paid].filter((amount) => !Number.isSafeInteger(amount) || amount < 0),
    ).toEqual([]);
    expect(lines.filter(({ wager }) => wager === 'free_chip')).toEqual(
      expect.arrayContaining(
        freeChipsIn(events).map(({ seat, won }) => ({
          seat,
          wager: 'free_chip',
          staked: 0,
          paid: won,
        })),
      ),
    );
  });
});

it('refunds only the cash of a void round, and returns every chip', () => {
  always((plan) => {
    const round = playBoth(plan, plan.picks[0] % 4).free;
    fc.pre(!round.isOver);
    round.void();
    expect(wagerLinesOf(round.events).filter(({ staked, paid }) => staked !== paid)).toEqual([]);
    expect(
      freeChipsIn(round.events).filter(({ won, isReturned }) => won > 0 || !isReturned),
    ).toEqual([]);
  });
});

it('pays even money on a chip', () => {
  const rules = { ...sixDeck, holeCard: 'none', insurance: true, evenMoney: true };
  const round = new Round(rules, stackedShoe('AH AS KH 9D'));
  round.bet(1, 500, 'grant');
  round.deal();
  round.act('even_money');
  expect(wagerTotalsOf(round.events)).toEqual({ staked: 0, paid: 500 });
});
