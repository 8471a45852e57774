import { ORDINARY } from '../../src/infra/db/transaction-options';
import { ChangesService } from '../../src/operators/changes.service';
import { Database } from '../../src/infra/db/database';
import { KeysService } from '../../src/operators/keys/keys.service';
import { useCasino } from '../support/casino';
import { eventually, ok } from '../support/client';
import { openHouse, WINS } from '../wallet/outside';
import { button, describeInBrowser, see, useBrowser } from './browser';
import { confirm, download, panel, signingIn, turnTo } from './console';

describeInBrowser('the console, for a support agent', () => {
  const casino = useCasino();
  const signIn = signingIn(casino, useBrowser());
  const agentOf = async ({ name }, scopes) => ({
    credential: await casino.app
      .get(KeysService)
      .create(name, { name: 'Nora', scopes: ['read', ...scopes] }),
  });

  it('shows a credit that is never delivered as owed, everywhere, until it is retried or resolved', async () => {
    const { operator, wallet, seat } = await openHouse(casino);
    const mend = wallet.fail({ type: 'credit' });
    const [paid, resolved] = [
      await (await seat(WINS, undefined, { playerId: 'ann' })).play(2500),
      await (await seat(WINS)).play(100),
    ];
    const page = await signIn(await agentOf(operator, ['money']));
    await see(page, '€52.00 is owed to players, in 2 calls');
    await confirm(page.getByRole('row', { name: resolved.id }), 'Resolve', 'Paid by hand');
    await see(page, /credit of €2.00 for .* is resolved/);
    await turnTo(page, 'Reports');
    await see(page, 'The books balance, but money is still owed');

    await page.goto(`${casino.url}/console#players?playerId=ann`);
    await see(panel(page, 'Owed to the player'), 'Credit €50.00');
    await page.goto(`${casino.url}/console#rounds?roundId=${paid.id}`);
    await see(page, '€50.00 is still owed to ann');
    await see(page, /\d attempts?\. Last failure: status 500/);
    await see(page, 'the wallet has not confirmed payment');
    expect(await page.locator('.banner.passed').count()).toBe(0);
    await confirm(page, 'Retry', 'The wallet should be back');
    await see(page, 'The credit of €50.00 for ann is still owed.');
    mend();
    const [call] = await operator.all('/audit/wallet-calls', { roundId: paid.id, type: 'credit' });
    await eventually(
      async () =>
        ok(await operator.post(`/wallet-calls/${call.transactionId}/retry`)).status === 'delivered',
    );
    await page.reload();
    await see(page, 'Verified');
    await see(panel(page, 'Ledger'), '€125.00');
    expect(await panel(page, 'Ledger').locator('td.number').allTextContents()).toEqual([
      '€100.00',
      '-€25.00',
      '€75.00',
      'Not known',
      '+€50.00',
      '€125.00',
    ]);
    await turnTo(page, 'Changes');
    await see(
      page.getByRole('row', { name: 'should be back' }),
      'Nora sent the credit of €50 for ann again.',
    );
  });

  it('counts an operator’s own play money among what is owed', async () => {
    const { operator, wallet, seat } = await openHouse(casino);
    ok(await operator.post('/currencies', { code: 'GOLD', decimals: 0, playMoney: true }));
    wallet.fail({ type: 'credit' });
    await (await seat(WINS, await operator.createTable({ currency: 'GOLD' }))).play(100);
    const page = await signIn(operator.auditor, '#reports');
    await see(page, 'The books balance, but money is still owed');
  });

  it('calls a stake that the wallet may never have taken only perhaps owed, and warns of an unknown id', async () => {
    const { operator, wallet, seat } = await openHouse(casino);
    const player = await seat(WINS);
    wallet.fail({ playerId: player.playerId });
    expect((await player.bet(700)).body.code).toBe('wallet_unavailable');
    await eventually(async () => (await operator.all('/wallet-calls')).length > 0);
    const page = await signIn(operator);
    await see(page, 'Up to €7.00 is owed');
    await see(page, 'perhaps owed');
    expect(await page.locator('a[href*=roundId]').count()).toBe(0);
    await page.goto(`${casino.url}/console#players?playerId=annn`);
    await see(page, 'Nobody has played or deposited under this id');
  });

  it('has a page for a player, on which a session is ended and the player excluded', async () => {
    const { operator } = casino;
    const player = await casino.seatFor(
      await operator.createTable({ gameId: 'single-deck' }),
      '9 A 9 T',
      {
        playerId: 'p/17 ø',
      },
    );
    const round = await player.play(200, ({ options }) => options[0].action);
    const limits = [{ kind: 'stake', period: 'week', currency: 'EUR', amount: 5000 }];
    ok(
      await operator.patch(`/players/${encodeURIComponent(player.playerId)}`, {
        limits,
        reason: 'Asked for',
      }),
    );
    const page = await signIn(await agentOf(operator, ['players', 'sessions']), '#players');
    await page.getByRole('link', { name: player.playerId }).click();
    await see(panel(page, 'Balances'), '€100.00');
    await see(panel(page, 'Limits'), '€3.00');
    expect(await download(page, 'All the player’s data')).toContain(round.id);

    await confirm(page, 'End', 'A stolen phone');
    await see(page, 'The session has ended.');
    expect((await player.get('/sessions/current')).body.code).toBe('session_expired');
    await confirm(page, 'Exclude', 'Case 4711');
    await see(panel(page, 'Exclusions'), 'In force with no end');
    await see(page, 'Excluded with no end');
    await confirm(page, 'Lift', 'Case 4712');
    await see(page, 'The exclusion is lifted.');

    await page.getByRole('link', { name: round.id }).click();
    for (const line of ['Insurance, €1.00', 'Insurance returns €3.00'])
      await see(panel(page, 'Cards and decisions'), line);
    await casino.app.get(Database).transaction(ORDINARY, (tx) =>
      casino.app.get(ChangesService).record(
        tx,
        { operatorId: operator.name, keyId: null },
        {
          subject: 'player',
          subjectId: 'of-1.1.0',
          action: 'changed',
          before: { blocked: false, blockedUntil: null },
          after: { blocked: true, blockedUntil: '2100-06-15T12:00:00.000Z' },
        },
      ),
    );
    await turnTo(page, 'Changes');
    await page.getByLabel('Kind').selectOption('player');
    await button(page, 'Search').click();
    await page.getByText('created the table').waitFor({ state: 'detached' });
    await see(
      page.getByRole('row', { name: 'A stolen phone' }),
      'Nora ended a session of the player p/17 ø.',
    );
    await see(page, 'limits from none to a stake limit of €50 a week');
    await see(page, /the player of-1.1.0: blocked; blocked until from none to .*2100/);
  });

  it('voids a round and closes a table, for a key with those scopes and no other', async () => {
    const operator = await casino.newOperator();
    const table = await operator.createTable({ id: 'oslo' });
    const { id } = ok(await (await casino.seatFor(table, WINS, {}, operator)).bet(300));
    const reader = await signIn(operator.auditor);
    await see(panel(reader, 'Open rounds'), id);
    expect(await panel(reader, 'Open rounds').getByRole('button').count()).toBe(0);

    const page = await signIn(await agentOf(operator, ['rounds', 'tables']));
    await confirm(page, 'Finish', 'Abandoned');
    await see(page.getByRole('dialog'), /minutes|idle/i);
    await page.getByRole('dialog').getByRole('alert').waitFor();
    await button(page, 'Cancel').click();
    await turnTo(page, 'Rounds');
    await page.locator('tr', { hasText: 'playing' }).getByRole('link', { name: id }).click();
    await confirm(page, 'Void', 'A fault at the table');
    await see(page, 'Voided by: Nora');
    await page.goBack();
    await see(page.getByRole('row', { name: id }), 'A fault at the table');
    await turnTo(page, 'Tables');
    for (const [action, status] of [
      ['Close', 'closed'],
      ['Open', 'open'],
    ]) {
      await confirm(page, action, 'Maintenance');
      await see(page, `The table oslo is ${status}.`);
      expect((await operator.read('/tables/oslo')).status).toBe(status);
    }
  });
});
