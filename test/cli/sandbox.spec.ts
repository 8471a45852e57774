import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Settings } from '../../src/infra/config/settings';
import { useSite } from '../deploy/support';
import { Auditor } from '../support/auditor';
import { Client, eventually, ok, Operator, Player } from '../support/client';
import { describeWithPostgresTools, scratchFolder } from '../support/database';
import { restoreFixture } from '../support/dumps';
import { query } from '../support/postgres';
import { spawnServer, ventuno } from '../support/program';
import { OPENING, openWallet } from '../wallet/outside';

const site = useSite();

const refusal = (cause) => ({ status: 2, stdout: '', stderr: expect.stringMatching(cause) });

async function startSandbox(env, ...flags) {
  const server = await spawnServer(env, { args: ['sandbox', ...flags] });
  site.afterwards(server.kill);
  const printed = (label) =>
    eventually(() => new RegExp(`${label} +(\\S+)`).exec(server.output.stdout)?.[1]);
  return { ...server, printed, operator: new Operator(server.url, await printed('Operator key')) };
}

async function play(player, scenario) {
  const { actions } = ok(await player.post('/sandbox/next-shoe', { scenario }));
  return player.finish(ok(await player.bet()), ({ step }) => actions[step]);
}

it('has a data folder of its own, beside that of `serve`', () => {
  const [real, sandbox] = [false, true].map((isSandbox) => new Settings({}, { isSandbox }));
  expect(sandbox.dataDir).toBe(`${real.dataDir}-sandbox`);
});

it('connects a test wallet in one step, on an embedded database that `serve` then refuses', async () => {
  const env = { VENTUNO_DATA_DIR: scratchFolder() };
  site.afterwards(() => rmSync(env.VENTUNO_DATA_DIR, { recursive: true }));
  const wallet = await openWallet();
  const { operator, printed, stop } = await startSandbox(
    { ...env, VENTUNO_WALLET_SECRET: wallet.secret },
    ...['--wallet-url', wallet.url, '--secret-from-env'],
  );
  expect(await printed('Its tables')).toBe('six-deck-eur,');
  const player = await operator.seat({ id: 'six-deck-eur' }, { balance: 0 });
  expect(await play(player, 'split_aces')).toMatchObject({ balance: OPENING + 200 });
  expect(wallet.story(player)).toEqual(['debit 100', 'debit 100', 'credit 400']);
  const { status, stdout } = await stop();
  expect([status, stdout.includes(wallet.secret)]).toEqual([0, false]);

  expect(await ventuno(['serve'], env)).toEqual(refusal('belongs to a sandbox'));
  expect(existsSync(join(env.VENTUNO_DATA_DIR, 'lock'))).toBe(false);
});

it('refuses the options of a wallet without its URL', async () => {
  expect(await ventuno(['sandbox', '--currency', 'NOK'])).toEqual(refusal('need --wallet-url'));
});

describeWithPostgresTools('on PostgreSQL', () => {
  it.each(['1.0.0', '1.1.0'])(
    'refuses a database of %s, and leaves it as it is',
    async (release) => {
      const env = await site.database();
      restoreFixture(release, env.DATABASE_URL);
      const migrations = () => query(env.DATABASE_URL, 'TABLE migrations');
      const before = await migrations();
      expect(await ventuno(['sandbox'], env)).toEqual(refusal('was not made by a sandbox'));
      expect(await migrations()).toEqual(before);
    },
  );

  it('refuses a database that another command made, even if its mark is edited', async () => {
    const env = await site.database();
    const connect = ['wallet', 'connect', '--operator', 'demo', '--url', 'http://127.0.0.1:9'];
    expect(await ventuno(connect, env)).toMatchObject({ status: 2 });
    expect(await ventuno(['sandbox'], env)).toEqual(refusal('was not made by a sandbox'));
    await query(env.DATABASE_URL, 'UPDATE installation SET is_sandbox = true');
    expect(await ventuno(['sandbox'], env)).toEqual(refusal('VENTUNO_SECRET is not'));
  });

  it('has logs that fail only for the chosen cards, and a database that never becomes a real one', async () => {
    const env = await site.database();
    const wallet = ['--wallet-url', (await site.wallet()).url, '--currency', 'nok'];
    const first = await startSandbox(env, ...wallet);
    const secret = await first.printed('Its secret');
    const seat = { tableId: 'side-bets' };
    const { token } = ok(await new Client(first.url).post('/demo/sessions', seat));
    const player = new Player(first.url, token);
    const receipts = [await play(player, 'insurance_won'), await player.play()];
    ok(await player.post('/sandbox/next-shoe', { scenario: 'win' }));
    const open = ok(await player.bet());
    await first.stop();

    expect(await ventuno(['migrate'], env)).toMatchObject({ status: 0 });
    const second = await startSandbox(env, ...wallet);
    expect(await second.printed('Its secret')).toBe(secret);
    receipts.push(await player.on(second).finish(open));
    expect(receipts[2].paid).toBe(200);

    const auditor = await Auditor.of(second.operator);
    site.afterwards(() => auditor.remove());
    const files = { ...(await auditor.fetch()), receipts };
    for (const result of [await auditor.verify(files), await auditor.audit()])
      expect(result).toMatchObject({
        status: 1,
        failed: ['cards'],
        discrepancies: [receipts[0], open].map(({ id }) => ({
          roundId: id,
          message: expect.stringContaining('chosen in a sandbox'),
        })),
      });
    const { stdout } = await auditor.run(files, '--round', open.id);
    expect(stdout).toContain('A sandbox stacks the shoe with ["TH","7D","9S","KC"]');
    await second.stop();

    expect(await ventuno(['serve'], env)).toEqual(refusal('belongs to a sandbox'));
    await query(env.DATABASE_URL, 'UPDATE installation SET is_sandbox = false');
    expect(await ventuno(['serve'], env)).toEqual(refusal('VENTUNO_SECRET is not'));
  });
});
