import { useCasino } from '../support/casino';
import { ok, verdict } from '../support/client';

const casino = useCasino();
const reason = 'A test';
const limits = (amount) => [{ kind: 'loss', period: 'day', currency: 'EUR', amount }];
const terms = { gameId: 'six-deck', currency: 'EUR', minBet: 100 };

describe.each([
  ['patch', '/players/ann', (n) => ({ limits: limits(n), reason })],
  [
    'patch',
    '/operator',
    (n) => ({ policy: { sessionLossCaps: [{ currency: 'EUR', amount: n }] }, reason }),
  ],
  ['patch', '/tables/main', (n) => ({ maxBet: n, reason })],
  ['put', '/tables/main', (n) => ({ ...terms, maxBet: n })],
  ['put', '/themes/red', (n) => ({ name: `Red ${n}` })],
])('%s %s with If-Match', (method, path, bodyOf) => {
  it('lets one of two editors through, and records a repeat once', async () => {
    const operator = await casino.newOperator();
    await operator.createTable({ id: 'main' });
    ok(await operator.patch('/operator', { policy: { minRoundSeconds: 5 }, reason }));
    const send = (n, etag?) => operator.send(method, path, bodyOf(n), etag && { 'If-Match': etag });
    const readEtag = async () => (await operator.get(path)).headers.etag;
    ok(await send(1000));
    const etag = await readEtag();

    const verdicts = (await Promise.all([send(2000, etag), send(3000, etag)])).map(verdict);
    expect(verdicts.toSorted()).toEqual(['200', '412 precondition_failed']);
    const [won, changes] = [
      verdicts[0] === '200' ? 2000 : 3000,
      await operator.all('/audit/changes'),
    ];
    expect(JSON.stringify(await operator.read(path))).toContain(`${won}`);
    expect(
      [await send(won, etag), await send(won, '*'), await send(4000, 'nonsense')].map(verdict),
    ).toEqual(['200', '200', '412 precondition_failed']);
    expect(await operator.all('/audit/changes')).toEqual(changes);

    ok(await send(5000, `"other", W/${await readEtag()}`));
    ok(await send(6000, '*'));
    expect(await operator.all('/audit/changes')).toHaveLength(changes.length + 2);
  });
});

it('does not create what If-Match expects to exist', async () => {
  const put = (path, body) => casino.operator.send('put', path, body, { 'If-Match': '*' });
  expect(verdict(await put('/tables/none', { ...terms, maxBet: 1000 }))).toBe(
    '412 precondition_failed',
  );
  expect(verdict(await put('/themes/gone', { name: 'Gone' }))).toBe('412 precondition_failed');
});

it('keeps a player’s ETag while they play', async () => {
  const player = await casino.operator.seat(await casino.operator.createTable());
  const path = `/players/${player.playerId}`;
  ok(await casino.operator.patch(path, { limits: limits(5000), reason }));
  const { headers } = await casino.operator.get(path);
  ok(await player.bet());
  expect((await casino.operator.get(path)).headers.etag).toBe(headers.etag);
});
