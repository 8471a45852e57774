import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { FLAWS } from '../../examples/wallet/flaws';
import { startWallet } from '../../examples/wallet/server';
import { checkWallet } from '../../src/wallet/external/check/check';
import { send, sign } from '../../src/wallet/external/protocol';
import { newSecret } from '../../src/infra/http/signing';
import { ventuno } from '../support/program';
import { breachesOfAnswer, breachesOfRequest } from '../wallet/contract';
import { OPENING, openWallet } from '../wallet/outside';

const tester = { playerId: 'tester', currency: 'EUR' };

async function check(wallet, signal = undefined, freeChips = true) {
  const failed = [];
  const said = [];
  const report = ({ name, fault, notes }) => [fault && failed.push(name), said.push(...notes)];
  wallet.accounts.expired.add('ended');
  const options = {
    report,
    signal,
    freeChips,
    expiredReference: wallet.isOld ? undefined : 'ended',
  };
  return { ...(await checkWallet(wallet, tester, options)), failed, notes: said };
}

const CAUGHT_BY = {
  'pays-repeats': 'pays a repeated credit once',
  'charges-repeats': 'takes a repeated debit once',
  'answers-repeats-afresh': 'returns a repeated rollback once',
  'takes-late-debits': 'refuses a debit that arrives after its rollback',
  'refunds-blindly': 'moves nothing for the rollback of a debit that it never saw',
  'ignores-rollbacks': 'rolls a debit back after its round was credited',
  'refuses-zero': 'takes a credit of 0 for a loss',
  'refuses-free-chips': 'moves nothing for the rollback of a free chip',
  'pays-only-live-sessions': 'takes a credit and a rollback of an ended session',
  overdraws: 'refuses an overdraft',
  'skips-signatures': 'refuses a call signed with another secret',
  'trusts-the-path': 'refuses a signed debit that is sent to /credit',
};

it('passes the example wallet, and leaves its balance as it was and no round open', async () => {
  const wallet = await openWallet();
  expect(await check(wallet)).toMatchObject({ passed: true, failed: [], notes: [] });
  expect(wallet.balanceOf(tester)).toBe(OPENING);
  const staked = wallet
    .calls({ type: 'debit' })
    .filter((call) => wallet.accounts.taken.has(call.transactionId));
  expect(staked.length).toBeGreaterThan(20);
  for (const { roundId } of staked) {
    const ids = wallet.calls({ type: 'credit', roundId }).map((call) => call.transactionId);
    expect(new Set(ids).size).toBe(1);
  }
});

it.each(Object.keys(FLAWS))(
  'fails a wallet that %s, and still puts the money back',
  async (flaw) => {
    // Not watched: some of these let in calls that the document forbids.
    const secret = newSecret();
    const wallet = await startWallet({ secrets: [secret], balance: OPENING });
    FLAWS[flaw](wallet);
    const { passed, failed, summary } = await check({ ...wallet, secret }).finally(wallet.close);
    expect(passed).toBe(false);
    expect(failed).toContain(CAUGHT_BY[flaw]);
    expect(summary).not.toMatch(/not run/);
    expect(wallet.accounts.balanceOf(tester)).toBe(OPENING);
  },
);

it.each([
  [{}, ['it gives no walletTransactionId']],
  [
    { message: 'x'.repeat(300), walletTransactionId: {} },
    ['its walletTransactionId is left out', 'its message is left out'],
  ],
])('passes a wallet that knows only 1.0.0, with advice (case %#)', async (more, advice) => {
  const wallet = await openWallet({ isWatched: false });
  const answer = wallet.accounts.answer.bind(wallet.accounts);
  wallet.accounts.answer = (call) => {
    const { status, body } = answer({ ...call, reference: undefined });
    return {
      status,
      body: status === 200 ? { balance: body.balance, ...more } : { code: body.code, ...more },
    };
  };
  expect(await check({ ...wallet, isOld: true })).toMatchObject({
    passed: true,
    notes: advice.map((note) => expect.stringContaining(note)),
  });
  expect((await check(wallet)).failed).toEqual(['refuses a debit of an ended session']);
});

it('passes a wallet with bonus money, and gives advice on bonus amounts that cannot be used', async () => {
  const wallet = await openWallet({ bonus: 2000 });
  expect(await check(wallet)).toMatchObject({ passed: true, notes: [] });

  const careless = await openWallet({ isWatched: false });
  const answer = careless.accounts.answer.bind(careless.accounts);
  careless.accounts.answer = (call) => {
    const { status, body } = answer(call);
    return { status, body: { ...body, bonusBalance: 2 * OPENING, bonusAmount: call.amount + 1 } };
  };
  const { passed, notes } = await check(careless);
  expect(passed).toBe(true);
  expect(notes.join()).toMatch(/its bonusAmount is left out.*more than its balance/);
});

it('fails a wallet that takes a debit under a long reference, and then no credit', async () => {
  const wallet = await openWallet();
  const credit = wallet.accounts.credit.bind(wallet.accounts);
  wallet.accounts.credit = (call) =>
    call.reference?.length > 255 ? { status: 400, body: {} } : credit(call);
  expect((await check(wallet)).failed).toEqual(['closes what it took under the longest reference']);
  expect(wallet.balanceOf(tester)).toBe(OPENING);
});

it('fails a wallet that lets a call down, and puts the money back', async () => {
  const wallet = await openWallet();
  wallet.failOnce({ type: 'debit' }, 'drop', 'first');
  wallet.failOnce({ type: 'credit' }, 'error');
  expect((await check(wallet)).failed).toEqual([
    'takes a bet and pays a win',
    'takes a credit of 0 for a loss',
  ]);
  expect(wallet.balanceOf(tester)).toBe(OPENING);
});

it('stops, and says what is missing, when it cannot put the money back', async () => {
  const wallet = await openWallet();
  wallet.fail({ type: 'credit' });
  const { passed, summary } = await check(wallet);
  expect(passed).toBe(false);
  expect(summary).toMatch(/were not run/);
  expect(summary).toContain(
    `was ${OPENING} and could not be put back: it is ${wallet.balanceOf(tester)}`,
  );
});

it('finishes the case under way when it is interrupted', async () => {
  const wallet = await openWallet();
  const interrupt = new AbortController();
  const credit = wallet.hold({ type: 'credit' });
  const checking = check(wallet, interrupt.signal);
  await credit.reached();
  interrupt.abort();
  credit.release();
  expect(await checking).toMatchObject({
    passed: false,
    summary: expect.stringMatching(/^1 of .* not run/),
  });
  expect(wallet.balanceOf(tester)).toBe(OPENING);
});

it('documents the example’s refusals, and no call that lacks a field', async () => {
  const wallet = await openWallet();
  const enquiry = { type: 'balance', ...tester };
  const forged = sign({ ...wallet, secret: newSecret() }, enquiry);
  const misrouted = { ...sign(wallet, enquiry), url: `${wallet.url}/debit` };
  for (const [{ url, ...request }, status] of [
    [forged, 401],
    [misrouted, 400],
  ]) {
    const reply = await fetch(url, { method: 'POST', ...request });
    expect(reply.status).toBe(status);
    expect(breachesOfAnswer(new URL(url).pathname, { status, body: await reply.json() })).toEqual(
      [],
    );
  }
  expect(breachesOfRequest({ ...misrouted, path: '/debit' })).toHaveLength(1);
});

describe('the command, with no database', () => {
  const secret = newSecret();
  const env = { VENTUNO_WALLET_SECRET: secret };
  const run = (args, given = env) =>
    ventuno(['wallet', 'check', '--player', 'tester', ...args], given);

  it('exits with 0 for a good wallet', async () => {
    const wallet = await openWallet();
    wallet.accounts.expired.add('old-token');
    const { status, stdout } = await run(
      ['--url', wallet.url, '--secret', wallet.secret, '--brand', 'acme'],
      {
        VENTUNO_WALLET_REFERENCE: 'live-token',
        VENTUNO_WALLET_EXPIRED_REFERENCE: 'old-token',
      },
    );
    expect(wallet.calls({ type: 'rollback' })[0]).toMatchObject({
      operatorId: 'acme',
      reference: 'live-token',
    });
    expect(stdout).toContain('ok    refuses a debit of an ended session');
    expect(stdout).not.toContain('-token');
    expect(stdout).toMatch(/\n(\d+) of \1 cases passed\. The balance is 10000, as it was\.\n$/);
    expect(status).toBe(0);
  });

  it('passes a wallet that cannot take free chips, unless they are asked for', async () => {
    const wallet = await openWallet({ secrets: [secret] });
    FLAWS['refuses-free-chips'](wallet);
    const { status, stdout } = await run(['--url', wallet.url]);
    expect(stdout).toContain('cannot take free chips. It is fine for an operator who grants none.');
    expect(stdout).not.toContain('FAIL');
    expect(status).toBe(0);
    expect(await run(['--url', wallet.url, '--free-chips'])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('FAIL  takes a free chip'),
    });
  });

  it('exits with 1 for the example run with a flaw', async () => {
    const main = join(__dirname, '../../examples/wallet/main.js');
    const child = spawn(process.execPath, [main, '--port', '0', '--flaw', 'takes-late-debits'], {
      env,
    });
    try {
      const [url] = /http:\S+/.exec(String(await once(child.stdout, 'data')));
      child.stdout.resume();
      const { status, stdout } = await run(['--url', url]);
      expect(stdout).toContain(
        'FAIL  refuses a debit that arrives after its rollback: expected a 4xx',
      );
      expect(status).toBe(1);
      expect(await send(sign({ url, secret }, { type: 'balance', ...tester }))).toMatchObject({
        balance: 100_000,
      });
    } finally {
      child.kill();
    }
  });

  it('exits with 1 when the wallet has another secret', async () => {
    const { status, stdout } = await run(['--url', (await openWallet()).url]);
    expect(stdout).toMatch(/^FAIL {2}tells the balance: .*status 401/);
    expect(status).toBe(1);
  });

  it('exits with 2 for what it cannot use, and never repeats a secret', async () => {
    const { url } = await openWallet({ secrets: [secret], balance: 999 });
    const runs = await Promise.all([
      run([]),
      run(['--url', url], {}),
      run(['--url', url, '--secret', `${secret}!`]),
      run(['--url', url, '--operator', 'acme']),
      run(['--url', url, '--currency', 'fun']),
      run(['--url', url]),
    ]);
    const causes = [
      'Name the wallet',
      'VENTUNO_WALLET_SECRET must',
      '--secret must',
      'cannot be used with',
      'FUN never',
      'has 999',
    ];
    expect(runs).toEqual(
      causes.map((cause) => ({ status: 2, stdout: '', stderr: expect.stringContaining(cause) })),
    );
    expect(JSON.stringify(runs)).not.toContain(secret);
  });
});
