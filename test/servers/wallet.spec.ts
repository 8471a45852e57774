import { setTimeout as sleep } from 'node:timers/promises';
import { randomFaults } from '../../examples/wallet/faults';
import { DebitsService } from '../../src/wallet/external/debits.service';
import { LEASE_SECONDS } from '../../src/infra/http/attempts';
import { Auditor } from '../support/auditor';
import { useCasino } from '../support/casino';
import { ok, verdict } from '../support/client';
import { describeOnPostgres } from '../support/database';
import { spawnServer } from '../support/program';
import { DOUBLES, openHouse } from '../wallet/outside';
import { playShared, playSolo, seededRandom } from '../wallet/workload';

describeOnPostgres('two servers', () => {
  const casino = useCasino();
  let other;
  beforeAll(async () => (other = await spawnServer({ ...casino.env, LOG_LEVEL: 'error' })));
  afterAll(() => other.kill());

  describe.each([
    ['key', ['debit 100']],
    ['step', ['debit 100', 'debit 100', 'credit 400']],
  ])('given the same %s', (repeated, story) => {
    async function clicking() {
      const { wallet, seat, quiet } = await openHouse(casino);
      const player = await seat(DOUBLES);
      const dealt = repeated === 'step' && ok(await player.bet());
      const click = (server) =>
        dealt ? player.on(server).act(dealt, 'double') : player.on(server).bet(100, 'key');
      async function expectOneDebit(clicks) {
        const answers = await Promise.all(clicks);
        expect(answers.map(verdict)).toEqual(clicks.map(() => (dealt ? '200' : '201')));
        expect(answers.filter(({ headers }) => !headers['idempotent-replayed'])).toHaveLength(1);
        await quiet();
        expect(wallet.story(player)).toEqual(story);
      }
      return { wallet, click, expectOneDebit };
    }

    it('debit once when the repeats come while the wallet answers', async () => {
      const { wallet, click, expectOneDebit } = await clicking();
      const debit = wallet.hold({ type: 'debit' });
      const clicks = [casino, other, casino, other].map(click);
      await debit.reached();
      await sleep(100);
      debit.release();
      await expectOneDebit(clicks);
    });

    it('debit once when one commits just after the other has decided', async () => {
      const { click, expectOneDebit } = await clicking();
      const debits = casino.app.get(DebitsService);
      let overtaking;
      const take = jest.spyOn(debits, 'take').mockImplementationOnce(async (debit) => {
        await (overtaking = click(other));
        take.mockRestore();
        return debits.take(debit);
      });
      const overtaken = await click(casino);
      await expectOneDebit([overtaken, overtaking]);
    });
  });

  it('keep every cent through 500 rounds with free chips, voids, a failing wallet and crashes', async () => {
    const opening = 1_000_000;
    const nextFault = randomFaults(0.2, undefined, seededRandom('faults'));
    const faults = [];
    const theirs = new Set();
    // Each is a moment between the steps of a debit, and the last is between a commit and its credit.
    const crashes = [
      { after: 20, type: 'debit', effect: 'never' },
      { after: 60, type: 'debit', effect: 'first' },
      { after: 100, type: 'credit', effect: 'never' },
    ];
    const abandoned = [];
    let [seen, isFailing, restart] = [0, true, undefined];

    async function faultFor(call) {
      if (!isFailing) return undefined;
      const [crash] = crashes;
      if (
        theirs.has(call.playerId) &&
        call.type === crash?.type &&
        !restart &&
        ++seen > crash.after
      ) {
        crashes.shift();
        if (call.type === 'debit') abandoned.push(call.transactionId);
        const death = other.kill();
        restart = death
          .then(other.respawn)
          .then((server) => ([other, restart] = [server, undefined]));
        await death;
        return { kind: 'drop', effect: crash.effect };
      }
      faults.push(nextFault());
      return faults.at(-1);
    }

    const { operator, wallet, table, quiet } = await openHouse(casino, {
      balance: opening,
      faultFor,
    });
    const [players, voided] = [[], new Set()];
    async function seat(at) {
      const playerId = `p-${players.length}`;
      const index = players.push({ playerId });
      const player = await operator.seat(at, { playerId, balance: 0 });
      if (index % 2) theirs.add(playerId);
      const [grant] = ok(await operator.grant([playerId], { count: 100 })).items;
      return Object.assign(player.on(index % 2 ? other : casino), {
        grant,
        async askForVoid({ id }) {
          const answer = await operator.post(`/rounds/${id}/void`, { reason: 'Asked for' });
          if (answer.status === 200) voided.add(id);
          return answer;
        },
        random: seededRandom(playerId),
      });
    }
    const times = (count, make) => Promise.all(Array.from({ length: count }, make));
    const shared = { mode: 'shared', seats: 3, bettingSeconds: 3, turnSeconds: 2 };
    // Before play, since a server that is flat out turns a burst of new sessions away.
    const [loners, parties] = [[], []];
    while (loners.length < 80) loners.push(...(await times(10, () => seat(table))));
    while (parties.length < 25) {
      const at = await operator.createTable(shared);
      parties.push(await times(3, () => seat(at)));
    }
    await Promise.all([
      ...loners.map((player) => playSolo(player, 5)),
      ...parties.map((party) => playShared(party, 4)),
    ]);
    await restart;
    isFailing = false;
    // A call that met many faults would wait for up to a minute, and its last may yet be recorded.
    // A lease is left to run out.
    await quiet(() =>
      casino.sql(
        `UPDATE wallet_calls SET due_at = now()
         WHERE status = 'pending' AND attempts > 3 AND due_at > now() + $1 * interval '1 second'`,
        [LEASE_SECONDS + 1],
      ),
    );
    await wallet.lateCalls();

    expect(crashes).toEqual([]);
    for (const debitId of abandoned) expect(wallet.calls({ debitId })).not.toEqual([]);
    expect(faults.filter(Boolean).length / faults.length).toBeCloseTo(0.2, 1);
    const rounds = await operator.all('/audit/rounds');
    expect(rounds.length).toBeGreaterThanOrEqual(500);
    expect(
      new Set(rounds.filter(({ status }) => status !== 'settled').map(({ id }) => id)),
    ).toEqual(voided);

    const entries = await operator.all('/audit/entries');
    expect([...new Set(entries.map(({ kind }) => kind))].sort()).toEqual([
      'bet',
      'double',
      'insurance',
      'payout',
      'refund',
      'split',
    ]);
    const inLedger = ({ playerId }) =>
      entries.reduce(
        (sum, entry) => sum + (entry.playerId === playerId ? entry.amount : 0),
        opening,
      );
    expect(players.map(wallet.balanceOf)).toEqual(players.map(inLedger));

    const seatOf = ({ roundId, playerId }) => `${roundId} ${playerId}`;
    const credits = new Map(
      wallet.answers
        .filter(({ call }) => call.type === 'credit')
        .map(({ call }) => [call.transactionId, seatOf(call)]),
    );
    const bets = entries.filter(({ kind }) => kind === 'bet').map(seatOf);
    expect(bets.length).toBeGreaterThanOrEqual(rounds.length + 50);
    expect([...credits.values()].sort()).toEqual(bets.sort());
    expect((await operator.read('/audit/reports/reconciliation')).balanced).toBe(true);
    expect(casino.logged.filter(({ level }) => level === 'error')).toEqual([]);

    const grants = await operator.all('/grants');
    const [{ used }] = (await operator.read('/audit/reports/free-chips')).real;
    expect(used).toBeGreaterThan(50);
    expect(grants.reduce((sum, { count, remaining }) => sum + count - remaining, 0)).toBe(used);
    await operator.sealed();
    const auditor = await Auditor.of(operator);
    const { status, discrepancies } = await auditor.audit().finally(() => auditor.remove());
    expect([status, discrepancies]).toEqual([0, []]);
  }, 480_000);
});
