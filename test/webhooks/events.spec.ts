import { ok, verdict } from '../support/client';
import { useCasino } from '../support/casino';
import { LOSES, openHouse, WINS } from '../wallet/outside';
import { ALLOW_LOOPBACK, subscribe } from './endpoint';

const casino = useCasino(ALLOW_LOOPBACK);
const reason = 'A test';

/** Afterwards every event so far is in the log of deliveries. */
async function collect() {
  for (const job of ['sealing', 'collecting webhook events', 'announcing alarms'])
    await casino.runJob(job);
}

const dataIn = async (endpoint) => (await endpoint.log()).map(({ body }) => JSON.parse(body).data);

async function newTable() {
  const operator = await casino.newOperator();
  const table = await operator.createTable();
  return { operator, table, seat: (cards) => casino.seatFor(table, cards, {}, operator) };
}

it('sends each round that is sealed from now on, or only those that pay enough', async () => {
  const { operator, table, seat } = await newTable();
  await (await seat(WINS)).play();
  await operator.sealed();
  const [all, large] = [
    await subscribe(operator, ['round.ended']),
    await subscribe(operator, ['round.ended'], { minPayout: 400 }),
  ];
  const stranger = await subscribe(await casino.newOperator(), ['round.ended']);

  await (await seat(WINS)).play(100);
  const winner = await seat(WINS);
  const won = await winner.play(200);
  const voided = ok(await (await seat(WINS)).bet(500));
  ok(await operator.post(`/rounds/${voided.id}/void`, { reason }));
  await collect();

  expect((await all.received(3)).map(({ data }) => `${data.index} ${data.status}`).sort()).toEqual([
    '1 settled',
    '2 settled',
    '3 void',
  ]);
  expect(await large.received()).toEqual([
    {
      id: all.events.find(({ data }) => data.roundId === won.id).id,
      type: 'round.ended',
      timestamp: won.endedAt,
      operatorId: operator.name,
      data: {
        ...{
          roundId: won.id,
          index: 2,
          tableId: table.id,
          gameId: 'six-deck',
          currency: 'EUR',
          status: 'settled',
        },
        ...{ startedAt: won.startedAt, endedAt: won.endedAt },
        players: [
          { playerId: winner.playerId, sessionId: winner.session.id, staked: 200, paid: 400 },
        ],
      },
    },
  ]);
  expect([(await large.log()).length, await stranger.log()]).toEqual([1, []]);
});

it('sends an exclusion without its reason, and not its lifting', async () => {
  const operator = await casino.newOperator();
  const endpoint = await subscribe(operator, ['player.excluded']);
  const { id } = ok(await operator.exclude('José'));
  ok(await operator.post(`/players/Jos%C3%A9/exclusions/${id}/lift`, { reason }));
  await collect();
  await endpoint.received();
  expect(await dataIn(endpoint)).toEqual([
    { playerId: 'José', exclusionId: id, kind: 'operator', until: null },
  ]);
});

describe('limit.reached', () => {
  const setLimit = async (operator, { playerId }, kind, amount) =>
    ok(
      await operator.patch(`/players/${playerId}`, {
        limits: [{ kind, period: 'month', currency: 'EUR', amount }],
        reason,
      }),
    );

  it('is sent once for a limit and period, and again for a new amount', async () => {
    const { operator, seat } = await newTable();
    const endpoint = await subscribe(operator, ['limit.reached']);
    const player = await seat(LOSES);
    const { playerId } = player;
    const [{ resetsAt }] = (await setLimit(operator, player, 'stake', 300)).limits;
    for (const amount of [400, 500, 400])
      expect(verdict(await player.bet(amount))).toBe('422 limit_exceeded');
    await endpoint.received();
    await player.play(300);
    await collect();
    expect(await dataIn(endpoint)).toEqual([
      {
        playerId,
        kind: 'stake',
        period: 'month',
        currency: 'EUR',
        amount: 300,
        remaining: 300,
        resetsAt,
      },
    ]);

    // The row outlasts the log's seven days, because it keeps the event from being sent again.
    await endpoint.logged(({ status }) => status === 'delivered');
    await casino.sql(
      `UPDATE webhook_deliveries SET created_at = '2020-01-01', attempted_at = '2020-01-01' WHERE webhook_id = $1`,
      [endpoint.id],
    );
    await casino.runJob('dropping old webhook deliveries');
    expect(await endpoint.log()).toHaveLength(1);

    await setLimit(operator, player, 'stake', 350);
    expect(verdict(await player.bet())).toBe('422 limit_exceeded');
    expect((await endpoint.received(2))[1].data).toMatchObject({ amount: 350, remaining: 50 });
  });

  it('is sent when a round leaves less than the smallest bet, and not while a stake may still win', async () => {
    const { operator, table, seat } = await newTable();
    const endpoint = await subscribe(operator, ['limit.reached']);
    const loser = await seat(LOSES);
    await setLimit(operator, loser, 'loss', 250);
    await loser.play(200);

    casino.stack(table, LOSES, WINS);
    const winner = await operator.seat(table);
    await setLimit(operator, winner, 'loss', 200);
    await winner.play(100);
    const open = ok(await winner.bet(100));
    await collect();
    await winner.finish(open);
    await collect();
    expect(await dataIn(endpoint)).toMatchObject([
      { playerId: loser.playerId, kind: 'loss', remaining: 50 },
    ]);
  });
});

it('sends payout.owed once for a credit that has failed, and not for one in flight or of nothing', async () => {
  const { operator, wallet, seat } = await openHouse(casino);
  const endpoint = await subscribe(operator, ['payout.owed']);
  const held = wallet.hold({ type: 'credit' });
  const playing = (await seat(WINS)).play();
  await held.reached();
  await collect();
  held.release();
  await playing;
  expect(await endpoint.log()).toEqual([]);

  const mend = wallet.fail({ type: 'credit' });
  await (await seat(LOSES)).play();
  const winner = await seat(WINS);
  const { id: roundId } = await winner.play();
  await endpoint.received();
  await collect();
  mend();
  const [{ transactionId }] = wallet.calls({ type: 'credit', roundId });
  expect(await dataIn(endpoint)).toEqual([
    {
      transactionId,
      roundId,
      playerId: winner.playerId,
      currency: 'EUR',
      amount: 200,
      kind: 'payout',
      held: false,
    },
  ]);
});

it.each([
  ['round', 'rounds', `status = 'void'`, `status = 'settled'`, 'round.ended'],
  [
    'entry',
    'book_leaves',
    `entry = replace(entry, 'victim', 'framed')`,
    `entry = replace(entry, 'framed', 'victim')`,
    'player.excluded',
  ],
])(
  'waits at an edited %s with an alarm, and goes on when the row is restored',
  async (_, table, edit, repair, type) => {
    const { operator, seat } = await newTable();
    const endpoint = await subscribe(operator, [type, 'alarm.raised']);
    const setStatus = (status) =>
      casino.sql(`UPDATE webhooks SET status = $1 WHERE id = $2`, [status, endpoint.id]);
    const tamper = (change) =>
      casino.tamper(`UPDATE ${table} SET ${change} WHERE operator_id = '${operator.name}'`);
    await setStatus('disabled');
    await (await seat(WINS)).play();
    ok(await operator.exclude('victim'));
    await casino.runJob('sealing');
    await tamper(edit);
    await setStatus('enabled');
    await collect();
    await collect();

    const { alarms } = await operator.read('/audit/status');
    expect(alarms).toMatchObject([{ kind: 'webhook_stalled', id: endpoint.id }]);
    expect((await dataIn(endpoint)).filter(({ kind }) => kind !== 'webhook_disabled')).toEqual(
      alarms,
    );

    await tamper(repair);
    await endpoint.logged((delivery) => delivery.type === type && delivery.status === 'delivered');
    expect((await operator.read('/audit/status')).alarms).toEqual([]);
  },
);

it('sends payout.owed for a rollback that has failed', async () => {
  const { operator, wallet, seat } = await openHouse(casino);
  const endpoint = await subscribe(operator, ['payout.owed']);
  const player = await seat(WINS);
  const mends = [wallet.fail({ type: 'debit' }), wallet.fail({ type: 'rollback' })];
  expect((await player.bet()).status).toBe(503);
  await endpoint.received();
  for (const mend of mends) mend();
  expect(await dataIn(endpoint)).toMatchObject([{ kind: 'rollback', amount: 100 }]);
});
