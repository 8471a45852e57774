import { Batcher } from '../../src/infra/db/batcher';
import { Linger } from '../../src/infra/db/linger';

it.each([
  [1, 0],
  [49, 0],
  [500, 10],
  [5000, 20],
])('with %i active players, lingers for %i ms', (players, ms) => {
  const linger = new Linger();
  for (let command = 0; command < 10_000; command++) linger.notePlayer(`p-${command % players}`);
  expect(linger.ms).toBe(ms);
});

it('sends a lone item at once, and stops lingering when enough items have gathered', async () => {
  const sizes = [];
  const database = { batched: 0, linger: { ms: 600_000 } };
  const batcher = new Batcher(database, async (items) => (sizes.push(items.length), items));
  await batcher.add('', 0);
  database.linger.ms = 0;
  const gathered = [];
  while (gathered.length < 12) {
    gathered.push(batcher.add('', gathered.length));
    await new Promise(setImmediate);
  }
  await Promise.all(gathered);
  expect(sizes).toEqual([1, 12]);
});
