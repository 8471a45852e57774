import { viewOfFelt } from '../../src/game/engine/felt-view';
import { builtInGame } from '../../src/game/engine/games';
import { Round } from '../../src/game/engine/round';
import { wagerTotalsOf } from '../../src/game/engine/wagers';
import { commitmentTo, fromHex } from '../../src/game/fairness/seeds';
import { shuffledShoe } from '../../src/game/fairness/shuffle';
import { nodeHashes } from '../../src/infra/crypto/node-hashes';
import { stackedShoe } from '../support/play';
import rounds from '../vectors/rounds.json';
import shuffles from '../vectors/shuffles.json';

it.each(shuffles.cases)('shuffles: $name', (vector) => {
  const serverSeed = fromHex(vector.serverSeed);
  const shoe = shuffledShoe(nodeHashes, { ...vector, serverSeed }, vector.decks);
  const cards = vector.cards.split(' ');

  expect(commitmentTo(nodeHashes, serverSeed)).toBe(vector.serverSeedHash);
  expect(cards.map(shoe)).toEqual(cards);
});

it.each(rounds.cases)('rounds: $name', (vector) => {
  const shoe = stackedShoe(vector.shoe);
  const round = new Round({ ...builtInGame(vector.game).rules, ...vector.rules }, shoe);
  for (const { seat, amount } of vector.bets) round.bet(seat, amount);
  round.deal();
  for (const { action, ...turn } of vector.turns) {
    const options = round.turn.options.map((option) => option.action);
    expect({ ...round.turn, options }).toEqual(turn);
    round.act(action);
  }

  const { dealer, seats } = viewOfFelt(round.felt);
  const { staked, paid } = wagerTotalsOf(round.events);
  expect(round.status).toBe('settled');
  expect(shoe.left).toEqual([]);
  expect(dealer.cards).toEqual(vector.dealer);
  expect(seats).toMatchObject(vector.seats);
  expect(paid - staked).toBe(vector.net);
});
