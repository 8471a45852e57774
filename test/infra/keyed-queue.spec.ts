import { setImmediate as tick } from 'node:timers/promises';
import { KeyedQueue } from '../../src/infra/common/keyed-queue';

const WAITS = { maxWaiting: 10, maxWaitMs: 60_000 };

it('lets keys take turns, each in its own order', async () => {
  const turns = new KeyedQueue({ ...WAITS, inAll: 1 });
  const order = [];
  const run = (name) => turns.run(name[0], async () => order.push(await tick(name)));
  await Promise.all(['a1', 'a2', 'a3', 'b1', 'b2', 'c1'].map(run));
  expect(order).toEqual(['a1', 'b1', 'c1', 'a2', 'b2', 'a3']);
});

it('runs no more than its bounds at once, and goes on after a failure', async () => {
  const turns = new KeyedQueue({ ...WAITS, inAll: 3, each: 2 });
  const running = { a: 0, b: 0 };
  const most = { a: 0, all: 0 };
  const run = (key) =>
    turns.run(key, async () => {
      running[key] += 1;
      most.a = Math.max(most.a, running.a);
      most.all = Math.max(most.all, running.a + running.b);
      await tick();
      running[key] -= 1;
      throw new Error('ran');
    });
  const results = await Promise.allSettled([...'aaaaabbbbb'].map(run));

  expect(results.map(({ reason }) => reason.message)).toEqual(Array(10).fill('ran'));
  expect([most, turns.underWay]).toEqual([{ a: 2, all: 3 }, 0]);
});

it('turns away whoever finds the line full, waits too long or leaves, and loses no turn to them', async () => {
  const turns = new KeyedQueue({ maxWaiting: 2, maxWaitMs: 20 });
  const leave = await turns.take('a');
  const leaving = new AbortController();
  const waits = Promise.allSettled([
    turns.take('a', leaving.signal),
    turns.take('a'),
    turns.take('a'),
  ]);
  leaving.abort();

  expect((await waits).map(({ reason }) => reason.message)).toEqual([
    'The caller has left.',
    expect.stringContaining('Too many requests are waiting'),
    expect.stringContaining('Too many requests are waiting'),
  ]);
  leave();
  expect(await turns.run('a', () => tick('ran'))).toBe('ran');
});
