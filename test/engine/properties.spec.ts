import fc from 'fast-check';
import { feltAfter } from '../../src/game/engine/felt';
import { replayCommands } from '../../src/game/engine/replay';
import { Round } from '../../src/game/engine/round';
import { wagerTotalsOf } from '../../src/game/engine/wagers';
import { shuffledShoe } from '../../src/game/fairness/shuffle';
import { nodeHashes } from '../../src/infra/crypto/node-hashes';
import { anyPlay, placeBets } from '../support/play';

const MORE_STEPS_THAN_CARDS = 8 * 52;

const fresh = ({ rules, serverSeed }) =>
  new Round(rules, shuffledShoe(nodeHashes, { serverSeed, clientSeeds: [] }, rules.decks));

function play(plan, steps = MORE_STEPS_THAN_CARDS) {
  const round = fresh(plan);
  placeBets(round, plan.bets);
  round.deal();
  for (let step = 0; round.turn && step < steps; step++) {
    const { options } = round.turn;
    round.act(options[plan.picks[step % plan.picks.length] % options.length].action);
  }
  return round;
}

const always = (check) => fc.assert(fc.property(anyPlay, check), { seed: 21, numRuns: 1500 });
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

it('ends every round', () => {
  always((plan) => expect(play(plan).status).toBe('settled'));
});

it('settles each stake once, in whole units', () => {
  always((plan) => {
    const { events, felt } = play(plan);
    const wagers = felt.seats.flatMap((seat) => [
      ...seat.hands,
      ...seat.sideBets,
      ...[seat.insurance ?? []].flat(),
    ]);

    expect(wagerTotalsOf(events)).toEqual({
      staked: sum(wagers.map((wager) => wager.stake)),
      paid: sum(wagers.map((wager) => wager.payout)),
    });
    expect(
      events.filter((event) => /^(hand|insurance|side_bet)_settled$/.test(event.type)),
    ).toHaveLength(wagers.length);
    expect(events.filter(({ amount = 0 }) => !Number.isSafeInteger(amount))).toEqual([]);
  });
});

it('deals each place of the shoe once, and no card more often than the shoe holds it', () => {
  always((plan) => {
    const { events, felt } = play(plan);
    const positions = events.filter(({ type }) => type === 'card_dealt').map((e) => e.position);
    const hands = [felt.dealer, ...felt.seats.flatMap((seat) => seat.hands)];
    const cards = hands.flatMap((hand) => hand.cards);
    const copies = cards.map((card) => cards.filter((other) => other === card).length);

    expect(positions).toEqual(cards.map((_, position) => position));
    expect(Math.max(...copies)).toBeLessThanOrEqual(plan.rules.decks);
  });
});

it('replays to the same events and table, from any point', () => {
  always((plan) => {
    const live = play(plan, plan.picks[0] % 12);
    const again = replayCommands(fresh(plan), live.events);

    expect([again.events, again.turn, again.status]).toEqual([live.events, live.turn, live.status]);
    expect(feltAfter(live.events)).toEqual(live.felt);
  });
});

it('refunds exactly the stakes of a void round, and draws nothing', () => {
  always((plan) => {
    const round = play(plan, plan.picks[0] % 4);
    fc.pre(!round.isOver);
    const before = round.events.length;
    round.void();

    const { staked, paid } = wagerTotalsOf(round.events);
    expect(paid).toBe(staked);
    expect(round.felt.dealer.hasHiddenCard).toBe(false);
    expect(round.events.slice(before).map((event) => event.type)).not.toContain('card_dealt');
    expect(replayCommands(fresh(plan), round.events).events).toEqual(round.events);
  });
});

it('deals and pays the main game alike with side bets and without', () => {
  always((plan) => {
    const plain = play({ ...plan, bets: plan.bets.map(({ seat, amount }) => ({ seat, amount })) });
    expect(play(plan).events.filter(({ kind }) => !kind)).toEqual(plain.events);
  });
});

it('pays each side bet what the deal showed, however the hand is played', () => {
  always((plan) => {
    const sideBetsOf = ({ felt }) => felt.seats.map(({ sideBets }) => sideBets);
    const atDeal = sideBetsOf(play(plan, 0));
    expect(atDeal.flat().filter(({ outcome }) => outcome === null)).toEqual([]);
    expect(sideBetsOf(play(plan))).toEqual(atDeal);
  });
});
