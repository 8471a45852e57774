import { useCasino } from '../support/casino';
import { eventually, ok } from '../support/client';
import { useHouse, WINS } from './outside';

const casino = useCasino();
const house = useHouse(casino);

const newestOf = (copies) => copies.toSorted((a, b) => a.balanceVersion - b.balanceVersion).at(-1);

/** Fails if one version has two balances. */
function expectOneBalanceEach(copies) {
  const known = copies.filter(({ balanceVersion }) => balanceVersion !== null);
  const byVersion = new Map(known.map(({ balanceVersion, balance }) => [balanceVersion, balance]));
  for (const { balanceVersion, balance } of known)
    expect(balance).toBe(byVersion.get(balanceVersion));
}

describe('a balance’s version', () => {
  it('is the same in each reply and stream, and rises with each entry of the built-in wallet', async () => {
    const { operator } = casino;
    const player = await operator.seat(await operator.createTable());
    const stream = await player.stream('round,session');
    const versions = [player.session.balanceVersion];
    const see = async (reply) => {
      const { balance, balanceVersion } = reply;
      const others = [
        await player.read('/sessions/current'),
        await player.read(`/rounds/${reply.id}`),
        await operator.wallet(player.playerId),
      ];
      for (const other of others) expect(other).toMatchObject({ balance, balanceVersion });
      versions.push(balanceVersion);
      return reply;
    };
    const double = ({ options }) =>
      ['decline', 'double', 'stand'].find((wanted) =>
        options.some(({ action }) => action === wanted),
      );
    for (let count = 0; count < 12; count++) {
      const round = await see(ok(await player.bet()));
      if (round.turn) await see(await player.finish(round, double));
    }
    expect(versions).toEqual([...new Set(versions)].sort((a, b) => a - b));

    ok(await operator.deposit(player.playerId, 1));
    await eventually(() => stream.sessions.at(-1)?.balanceVersion > versions.at(-1));
    expectOneBalanceEach([...stream.rounds, ...stream.sessions, ...(await player.all('/rounds'))]);
    stream.close();
  });

  it('puts a debit after a balance that was read meanwhile, and a deposit after both', async () => {
    const player = await house.seat(WINS);
    const { playerId } = player;
    const debits = house.wallet.hold({ playerId, type: 'debit' });
    const betting = player.bet();
    await debits.reached();
    const copies = [await player.read('/sessions/current')];
    debits.release();
    const round = ok(await betting);
    expect(newestOf([round, ...copies])).toBe(round);

    house.wallet.accounts.balances.set(`EUR ${playerId}`, 50_000);
    await eventually(async () => {
      copies.push(await player.read('/sessions/current'));
      return newestOf([...copies, round]).balance === 50_000;
    });
  });

  it('is highest on a null balance while the wallet does not answer', async () => {
    const player = await house.seat(WINS);
    const round = ok(await player.bet());
    const mend = house.wallet.fail({ playerId: player.playerId });
    const ended = ok(await player.act(round, 'stand'));
    expect(newestOf([ended, round])).toMatchObject({ balance: null, owed: 200 });
    mend();
    await house.quiet();
    expect(newestOf([await player.read('/sessions/current'), ended]).balance).toBe(10_100);
  });
});
