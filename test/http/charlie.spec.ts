import { checkRecord } from '../../src/evidence/replay/checks';
import { sixDeck } from '../../src/game/engine/games';
import { nodeHashes } from '../../src/infra/crypto/node-hashes';
import { useCasino } from '../support/casino';
import { ok, verdict } from '../support/client';

const casino = useCasino();
const create = (game) => casino.operator.post('/games', game);
const SEED_OF_A_CHARLIE = 'seed 6';
const five = { id: 'five', rules: { charlieCards: 5 } };

beforeAll(async () => ok(await create({ ...five, allowPlayerAdvantage: true })));

it('needs allowPlayerAdvantage where the rule turns the edge', async () => {
  const response = await create({ ...five, id: 'unasked' });
  expect(verdict(response)).toContain('invalid_rules');
  expect(response.body.detail).toContain('allowPlayerAdvantage');
});

it.each([1, 4, 9, 5.5, '6', false])('refuses charlieCards of %j', async (charlieCards) => {
  const response = await create({ id: 'refused', rules: { charlieCards } });
  expect([response.status, response.body.errors[0].field]).toEqual([400, 'rules.charlieCards']);
});

it('passes to a game that is based on it, unless that game gives 0', async () => {
  const rulesOf = async (id, rules) =>
    ok(await create({ id, basedOn: 'five', rules, allowPlayerAdvantage: true })).rules;

  expect(await rulesOf('kept', { charlieCards: null })).toEqual({ ...sixDeck, charlieCards: 5 });
  expect(await rulesOf('removed', { charlieCards: 0 })).toEqual(sixDeck);
});

it('adds a chip’s cost to the analysis that a new game left stored', async () => {
  ok(await create({ id: 'six', rules: { charlieCards: 6 } }));
  const { freeChipCostPercent, strategy } = await casino.operator.read('/games/six/analysis');

  expect(Math.abs(freeChipCostPercent - 51)).toBeLessThan(2);
  expect(strategy).toContainEqual({
    hand: 'soft',
    value: 20,
    upCard: 10,
    action: 'stand',
    fallback: 'stand',
    byCardCount: [{ cards: 5, action: 'hit' }],
  });
});

it('pays a Charlie, and stores a round that only format 3 accepts', async () => {
  const table = await casino.operator.createTable({ gameId: 'five' });
  casino.plant(nodeHashes.sha256(Buffer.from(SEED_OF_A_CHARLIE)));
  const player = await casino.operator.seat(table);
  const round = await player.play({ bets: [{ amount: 100 }] }, () => 'hit');
  const { record } = await casino.operator.read(`/audit/rounds/${round.id}`);
  const verifies = (changes) => checkRecord(nodeHashes, { ...record, ...changes }).verified;

  expect(record.format).toBe(3);
  expect(record.events.at(-2)).toMatchObject({ outcome: 'charlie', amount: 200 });
  expect([1, 2, 3].map((format) => verifies({ format }))).toEqual([false, false, true]);
  expect([1, 2, 3].map((format) => verifies({ format, rules: sixDeck }))).not.toContain(true);
});
