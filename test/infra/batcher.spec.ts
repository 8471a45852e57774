import { setImmediate as nextTurn } from 'node:timers/promises';
import { UnreadableValue } from '../../src/infra/common/unreadable-value';
import { afterThisTick, Batcher } from '../../src/infra/db/batcher';

const refusedByPostgres = () =>
  Object.assign(new Error('refused'), { code: '23505', severity: 'ERROR' });
const doubled = (items) => items.map((item) => item * 2);
const upTo = (count) => Array.from({ length: count }, (_, i) => i);

function batcherOf(run = doubled, gather = undefined) {
  const database = { batched: 0, linger: { ms: 0 } };
  const batches = [];
  const record = async (items) => {
    batches.push(items);
    return run(items);
  };
  const batcher = new Batcher(database, record, gather);
  const addAll = (items, lane = 'acme') => items.map((item) => batcher.add(lane, item));
  return { database, batches, addAll };
}

function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { open, opened };
}

const failingOn = (bad, error) => (items) => {
  if (items.includes(bad)) throw error;
  return doubled(items);
};

it('sends a lone item without waiting for company', async () => {
  const { batches, addAll } = batcherOf();
  const [result] = addAll([4]);
  await nextTurn();

  expect(batches).toEqual([[4]]);
  expect(await result).toBe(8);
});

it('sends the items of one turn together, and gives each its own result', async () => {
  const { batches, addAll } = batcherOf();

  expect(await Promise.all(addAll([3, 1, 2]))).toEqual([6, 2, 4]);
  expect(batches).toEqual([[3, 1, 2]]);
});

it('can go before the turn ends', async () => {
  const { batches, addAll } = batcherOf(doubled, afterThisTick);
  const seenAtNextTurn = new Promise((resolve) => setImmediate(() => resolve([...batches])));
  addAll([1, 2]);

  expect(await seenAtNextTurn).toEqual([[1, 2]]);
});

it('gathers what arrives while a batch is away, and counts all that waits', async () => {
  const { open, opened } = gate();
  const { database, batches, addAll } = batcherOf((items) => opened.then(() => doubled(items)));
  const results = [];
  for (const item of [1, 2, 3]) {
    results.push(...addAll([item]));
    await nextTurn();
  }
  expect([batches, database.batched]).toEqual([[[1]], 3]);

  open();
  expect(await Promise.all(results)).toEqual([2, 4, 6]);
  await nextTurn();
  expect([batches, database.batched]).toEqual([[[1], [2, 3]], 0]);
});

it('neither mixes lanes nor lets one hold up another', async () => {
  const { open, opened } = gate();
  const { batches, addAll } = batcherOf(async (items) => {
    if (items.includes(1)) await opened;
    return doubled(items);
  });
  const slow = addAll([1, 2], 'slow');

  expect(await Promise.all(addAll([3], 'quick'))).toEqual([6]);
  expect(batches).toEqual([[1, 2], [3]]);
  open();
  await Promise.all(slow);
});

it('puts at most 256 items in a batch, in their order', async () => {
  const { batches, addAll } = batcherOf();
  await Promise.all(addAll(upTo(600)));

  expect(batches.map(({ length }) => length)).toEqual([256, 256, 88]);
  expect(batches.flat()).toEqual(upTo(600));
});

it.each([
  ['that Postgres refuses', refusedByPostgres()],
  ['that cannot be read', new UnreadableValue('out of range')],
])('fails only the item %s, which it finds by halving', async (_, reason) => {
  const { database, batches, addAll } = batcherOf(failingOn(5, reason));

  expect(await Promise.allSettled(addAll(upTo(16)))).toEqual(
    upTo(16).map((item) =>
      item === 5 ? { status: 'rejected', reason } : { status: 'fulfilled', value: item * 2 },
    ),
  );
  expect(batches).toHaveLength(1 + 2 * Math.log2(16));
  await nextTurn();
  expect(database.batched).toBe(0);
});

it('does not send a batch again when it may have been committed, and goes on afterwards', async () => {
  const reason = Object.assign(new Error('connection lost'), { code: 'ECONNRESET' });
  const { batches, addAll } = batcherOf(failingOn(2, reason));

  expect(await Promise.allSettled(addAll([1, 2, 3]))).toEqual(
    Array(3).fill({ status: 'rejected', reason }),
  );
  expect(await Promise.all(addAll([4]))).toEqual([8]);
  expect(batches).toEqual([[1, 2, 3], [4]]);
});

it('lets its lane go on while a half waits for a lock', async () => {
  const { open, opened } = gate();
  const { addAll } = batcherOf(async (items) => {
    if (items.length > 1) throw refusedByPostgres();
    if (items[0] === 1) await opened;
    return doubled(items);
  });
  const [locked, neighbour] = addAll([1, 2]);

  expect(await neighbour).toBe(4);
  expect(await Promise.all(addAll([3]))).toEqual([6]);
  open();
  expect(await locked).toBe(2);
});
