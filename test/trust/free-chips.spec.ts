import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { digestOf } from '../../src/evidence/receipt';
import { nodeHashes } from '../../src/infra/crypto/node-hashes';
import { useCasino } from '../support/casino';
import { keyHeader, ok } from '../support/client';
import { installClock } from '../support/clock';
import { describeOnPostgres } from '../support/database';
import { repliesOf, useHosts, WINS } from './host';

describeOnPostgres('an audit of free chips', () => {
  const casino = useCasino({}, installClock);
  const openHost = useHosts(casino);
  const reason = 'Welcome';

  /** A player who has `count` chips of 500, and the bet that uses one. */
  async function seatWithChips({ operator, table, seat }, cards, count = 1) {
    const player = await seat(cards);
    const asked = {
      playerIds: [player.playerId],
      currency: table.currency,
      amount: 500,
      count,
      expiresAt: '2999-01-01T00:00:00Z',
      reason,
    };
    const [{ id }] = ok(await operator.post('/grants', asked, keyHeader())).items;
    return { player, id, bet: { bets: [{ amount: 500, grantId: id }] } };
  }

  it('passes an honest casino, with its receipts, replays and reports', async () => {
    await casino.prepared.step('-4 hours');
    const host = await openHost();
    const { auditor, operator } = host;

    const won = await seatWithChips(host, WINS);
    const replies = await repliesOf(won.player, won.bet);
    const doubled = await seatWithChips(host, '5 9 6 T T');
    replies.push(ok(await doubled.player.act(ok(await doubled.player.bet(doubled.bet)), 'double')));
    const pushed = await seatWithChips(host, 'T T T T');
    replies.push(await pushed.player.play(pushed.bet), await pushed.player.play(pushed.bet));
    const voided = await seatWithChips(host, WINS, 2);
    const open = ok(await voided.player.bet(voided.bet));
    ok(await operator.post(`/grants/${voided.id}/cancel`, { reason }));
    ok(await operator.post(`/rounds/${open.id}/void`, { reason }));
    replies.push(open);
    await auditor.fetch();

    for (const { id } of replies)
      expect(await operator.replay(id)).toMatchObject({ verified: true });
    await casino.prepared.step('4 hours');
    const price = { roundId: open.id, wouldHaveStaked: 0, wouldHavePaid: 500, houseGain: 250 };
    expect(await auditor.audit('--receipts', auditor.save(replies))).toMatchObject({
      status: 0,
      said: '',
      checks: expect.arrayContaining(
        ['grants', 'balances', 'reports'].map((name) => ({ name, ok: true })),
      ),
      receipts: { agreed: replies.length },
      audit: { priced: [price] },
    });
    const reports = {};
    for (const name of ['revenue', 'returns']) {
      const { real, play } = await operator.read(`/audit/reports/${name}`);
      reports[name] = [real, play].flat();
    }
    expect(reports.revenue.flatMap(({ voids }) => voids)).toMatchObject([price]);
    expect(reports.returns).toMatchObject([{ status: 'too_few_rounds', rounds: 0, paid: 0 }]);
  });

  /** Leaves the state as release 1.1.0 wrote it. */
  function forgetGrants({ state: folder }) {
    const file = join(folder, 'state.json');
    const { state } = JSON.parse(readFileSync(file, 'utf8'));
    delete state.trail.exclusions;
    delete state.trail.grants;
    writeFileSync(file, JSON.stringify({ state, digest: digestOf(nodeHashes, state) }));
  }

  it('finds a grant behind a state of 1.1.0, and fails the chip that an edit gave back', async () => {
    const host = await openHost();
    const { player, bet } = await seatWithChips(host, WINS);
    expect((await host.auditor.audit()).status).toBe(0);
    forgetGrants(host.auditor);
    await player.play(bet);
    expect(await host.auditor.audit()).toMatchObject({ status: 0, rounds: 1 });

    await casino.tamper(`UPDATE grants SET used = 0 WHERE ${host.mine}`);
    const { id } = await player.play(bet);
    const failure = { status: 1, discrepancies: [{ check: 'grants', roundId: id }] };
    expect(await host.auditor.audit()).toMatchObject(failure);
    expect(await host.auditor.verify(await host.auditor.fetch())).toMatchObject(failure);
  });

  it('fails the replay of a chip’s round that names a seat with no bet', async () => {
    const host = await openHost();
    const { player, bet } = await seatWithChips(host, WINS);
    const { id } = await player.play(bet);
    await casino.tamper(
      `UPDATE rounds SET events = replace(events, 'seat1 hand0', 'seat2 hand0') WHERE id = '${id}'`,
    );
    expect(await host.operator.replay(id)).toMatchObject({ verified: false });
  });
});
