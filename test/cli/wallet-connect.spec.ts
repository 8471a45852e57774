import { Gate } from '../../examples/wallet/gate';
import { byHost } from '../../src/operators/auth/caller';
import { ConnectionsService } from '../../src/wallet/external/connections.service';
import { newSecret } from '../../src/infra/http/signing';
import { useCasino } from '../support/casino';
import { eventually, ok, verdict } from '../support/client';
import { describeOnPostgres } from '../support/database';
import { ventuno } from '../support/program';
import { connect, DOUBLES, openHouse, OPENING, openWallet, WINS } from '../wallet/outside';

const casino = useCasino();

const disconnect = ({ name }) => casino.app.get(ConnectionsService).disconnect(byHost(name));
const doubleOn = async (player, round) => ok(await player.act(round, 'double'));

describe('a round keeps the wallet that it began with', () => {
  it('when one is connected', async () => {
    const [operator, wallet] = [await casino.newOperator(), await openWallet()];
    const player = await casino.seatFor(
      await operator.createTable(),
      DOUBLES,
      { balance: 500 },
      operator,
    );
    const dealt = ok(await player.bet());
    await connect(casino, operator, wallet);

    expect(await doubleOn(player, dealt)).toMatchObject({ paid: 400, balance: 700 });
    expect(wallet.story(player)).toEqual([]);
    ok(await player.bet());
    expect(wallet.story(player)[0]).toBe('debit 100');
  });

  it('when it is disconnected', async () => {
    const { operator, wallet, seat } = await openHouse(casino);
    const player = await seat(DOUBLES);
    const dealt = ok(await player.bet());
    await disconnect(operator);

    expect(await doubleOn(player, dealt)).toMatchObject({ paid: 400, balance: OPENING + 200 });
    expect(verdict(await player.bet())).toBe('422 insufficient_funds');
    expect(wallet.story(player)).toEqual(['debit 100', 'debit 100', 'credit 400']);
    expect(ok(await operator.deposit(player.playerId, 50)).balance).toBe(50);
  });

  it('when another takes its place', async () => {
    const { operator, wallet, seat } = await openHouse(casino);
    const [player, successor] = [await seat(DOUBLES), await openWallet()];
    const dealt = ok(await player.bet());
    await connect(casino, operator, successor);

    await doubleOn(player, dealt);
    ok(await player.bet(200));
    expect(wallet.story(player)).toEqual(['debit 100', 'debit 100', 'credit 400']);
    expect(successor.story(player)[0]).toBe('debit 200');
  });

  it('when it has moved, and what is owed follows it', async () => {
    const { operator, wallet, seat, quiet } = await openHouse(casino);
    const [owed, playing] = [await seat(WINS), await seat(DOUBLES)];
    wallet.fail({ type: 'credit' });
    await owed.play();
    const dealt = ok(await playing.bet());
    const moved = Object.assign(await openWallet(), { accounts: wallet.accounts });
    await connect(casino, operator, moved, { moved: true });

    await doubleOn(playing, dealt);
    await quiet();
    expect([owed, playing].map(moved.story)).toEqual([['credit 200'], ['debit 100', 'credit 400']]);
    expect([owed, playing].map(moved.balanceOf)).toEqual([OPENING + 100, OPENING + 200]);
  });
});

describeOnPostgres('ventuno wallet', () => {
  const wallet = (args, env = {}) => ventuno(['wallet', ...args], { ...casino.env, ...env });

  it('connects, checks, rotates the secret without a gap, and disconnects', async () => {
    const [operator, outside] = [await casino.newOperator(), await openWallet()];
    const player = await casino.seatFor(
      await operator.createTable(),
      DOUBLES,
      { balance: 0 },
      operator,
    );
    const named = ['--operator', operator.name];
    const connecting = ['connect', ...named, '--url', `${outside.url}/`];

    const first = await wallet([...connecting, '--reason', 'Going live']);
    expect(first).toEqual({
      status: 0,
      stdout: expect.stringMatching(/^whsec_\S{44}\n$/),
      stderr: '',
    });
    const [secret, next] = [first.stdout.trim(), newSecret()];
    outside.gate = new Gate([secret, next]);
    expect(await wallet(['check', ...named, '--player', 'tester'])).toMatchObject({ status: 0 });
    const dealt = ok(await player.bet());

    const second = await wallet([...connecting, '--secret-from-env'], {
      VENTUNO_WALLET_SECRET: next,
    });
    expect(second).toMatchObject({
      status: 0,
      stdout: '',
      stderr: expect.not.stringContaining(next),
    });
    outside.gate = new Gate([next]);
    expect(await doubleOn(player, dealt)).toMatchObject({ balance: OPENING + 200 });

    expect(await wallet(['disconnect', ...named])).toMatchObject({ status: 0 });
    const changes = await operator.all('/audit/changes', { subject: 'wallet' });
    const address = { url: outside.url };
    expect(changes).toMatchObject([
      { action: 'disconnected', before: address, after: null },
      { action: 'connected', before: address, after: address },
      { action: 'connected', before: null, after: address, reason: 'Going live' },
    ]);
    expect(new Set(changes.map(({ subjectId }) => subjectId)).size).toBe(1);
    const kept = JSON.stringify([
      changes,
      casino.logged,
      await casino.sql('TABLE operator_wallets'),
    ]);
    const bytes = Buffer.from(next.slice('whsec_'.length), 'base64');
    for (const form of ['base64', 'hex']) expect(kept).not.toContain(bytes.toString(form));
  });

  it('says which real balances the connection puts out of reach', async () => {
    const [operator, outside] = [await casino.newOperator(), await openWallet()];
    for (const [playerId, currency] of ['a NOK', 'a EUR', 'b EUR', 'c EUR', 'a FUN'].map((each) =>
      each.split(' '),
    ))
      ok(await operator.deposit(playerId, 100, { currency }));
    ok(await operator.withdraw('c', 100));
    ok(await casino.operator.deposit('a', 7));

    const { stderr } = await wallet(['connect', '--operator', operator.name, '--url', outside.url]);
    expect(stderr.match(/of .*\)/g)).toEqual([
      'of 200 EUR in minor units (players: 2)',
      'of 100 NOK in minor units (players: 1)',
    ]);
  });

  it('refuses a URL that it cannot use', async () => {
    const urls = ['127.0.0.1', 'ftp://127.0.0.1', 'http://a:b@127.0.0.1', 'http://127.0.0.1/?a'];
    const runs = urls.map((url) => wallet(['connect', '--operator', 'acme', '--url', url]));
    for (const run of await Promise.all(runs)) {
      expect(run).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('http or https URL'),
      });
    }
  });
});

it('refuses to move or disconnect what is not there, or to connect a stranger', async () => {
  const [operator, wallet] = [await casino.newOperator(), await openWallet()];
  await expect(connect(casino, operator, wallet, { moved: true })).rejects.toThrow(/no wallet/);
  await expect(disconnect(operator)).rejects.toThrow(/no wallet/);
  await expect(connect(casino, { name: 'nobody' }, wallet)).rejects.toThrow(/no operator nobody/);
});

it('owes what a wallet with the wrong secret refused, until it has the right one', async () => {
  const { operator, wallet, seat, quiet } = await openHouse(casino);
  const player = await seat(WINS);
  const dealt = ok(await player.bet());
  const secret = await connect(casino, operator, { url: wallet.url });
  await player.finish(dealt);
  const stuck = await eventually(async () => (await operator.all('/wallet-calls'))[0]);
  expect(stuck.lastError).toBe('status 401');
  wallet.gate = new Gate([secret]);
  await quiet();
  expect(wallet.balanceOf(player)).toBe(OPENING + 100);
});
