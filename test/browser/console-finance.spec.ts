import { useCasino } from '../support/casino';
import { eventually, ok } from '../support/client';
import { openHouse, WINS } from '../wallet/outside';
import { button, describeInBrowser, see, useBrowser } from './browser';
import { panel, signingIn, turnTo } from './console';

describeInBrowser('the console, for finance', () => {
  const casino = useCasino();
  const signIn = signingIn(casino, useBrowser());
  const confirmDialog = async (page, reason) => {
    await page.getByRole('dialog').getByLabel('Reason').fill(reason);
    await button(page.getByRole('dialog'), 'Confirm').click();
  };

  it('keeps Now current, retries all calls, and warns of a call that was delivered meanwhile', async () => {
    const { operator, wallet, seat, quiet } = await openHouse(casino);
    const page = await signIn(operator);
    await see(page, 'No call is stuck.');
    await see(page, 'No round has ended today.');
    const mend = wallet.fail({ type: 'credit' });
    const round = await (await seat(WINS, undefined, { playerId: 'ann' })).play(2500);
    await (await seat(WINS)).play(100);
    await eventually(async () => (await operator.all('/wallet-calls')).length === 2);

    // Coming back to the tab refreshes it, as the timer does.
    await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
    await see(panel(page, 'Owed calls'), 'Credit €50.00');
    await see(panel(page, 'Today'), '€52.00');
    await button(page, 'Retry all').click();
    await see(page.getByRole('dialog'), '2 calls, for €52.00');
    await confirmDialog(page, 'The wallet is back');
    await see(page, 'Sending 2 calls again.');
    await turnTo(page, 'Rounds');
    await see(page.getByRole('row', { name: round.id }), '€50.00 owed');

    await turnTo(page, 'Now');
    await button(panel(page, 'Owed calls').getByRole('row', { name: round.id }), 'Resolve').click();
    await see(page.getByRole('dialog'), 'Still owed.');
    mend();
    const calls = await operator.all('/audit/wallet-calls', { type: 'credit' });
    await quiet(async () =>
      ok(
        await operator.post('/wallet-calls/retry', {
          transactionIds: calls.map(({ transactionId }) => transactionId),
        }),
      ),
    );
    await confirmDialog(page, 'Paid by hand');
    await see(page.locator('.banner.warning'), 'the player may have been paid twice');
    await see(panel(page, 'Possible second payments'), 'Credit €50.00');
    await casino.tamper(
      `UPDATE wallet_calls SET created_at = created_at - interval '9 days' WHERE round_id = '${round.id}'`,
    );
    await page.reload();
    await see(panel(page, 'Possible second payments'), 'Credit €50.00');

    const [credit] = await operator.all('/audit/wallet-calls', {
      roundId: round.id,
      type: 'credit',
    });
    for (const id of [credit.transactionId, credit.walletTransactionId]) {
      await page.goto(`${casino.url}/console#transactions?id=${id}`);
      await page.locator(`input[value="${id}"]`).waitFor();
      await see(panel(page, 'Calls to'), credit.walletTransactionId);
      await see(panel(page, 'Ledger entries'), '+€50.00');
      expect(await page.locator('tbody tr').count()).toBe(2);
    }
  });

  it('voids a shared round from a player’s page, with its players and their present stakes', async () => {
    const operator = await casino.newOperator();
    const table = await operator.createTable({
      mode: 'shared',
      seats: 2,
      bettingSeconds: 600,
      turnSeconds: 600,
    });
    casino.stack(table, '5 T 9 6 T T T');
    const [ann, bob] = [
      await operator.seat(table, { playerId: 'ann' }),
      await operator.seat(table, { playerId: 'bob' }),
    ];
    ok(await ann.bet(1000));
    const round = ok(await bob.bet(1000));
    const page = await signIn(operator, '#players?playerId=ann');
    await see(panel(page, 'Still open'), '€10.00');

    // A hidden tab does not refresh, so the dialog keeps the stakes that it read first.
    const hideTab = (value) =>
      page.evaluate((hidden) => {
        Object.defineProperty(document, 'hidden', { value: hidden, configurable: true });
        document.dispatchEvent(new Event('visibilitychange'));
      }, value);
    await hideTab(true);
    await button(page, 'Void').click();
    const dialog = page.getByRole('dialog');
    for (const text of ['all 2 players', 'bob', 'they have €20.00']) await see(dialog, text);
    ok(await ann.act(round, 'double'));
    await confirmDialog(page, 'A fault');
    await see(dialog, 'The stakes are now €30.00');
    expect(await operator.all('/audit/rounds', { status: 'void' })).toEqual([]);

    await hideTab(false);
    await see(dialog, 'they have €30.00');
    await confirmDialog(page, 'A fault');
    await see(page, 'with a refund of €30.00');
    await page.goto(`${casino.url}/console#rounds?roundId=${round.id}`);
    await see(page, 'Seat 2: bob');

    await page.goto(`${casino.url}/console#players?playerId=ann&view=statement`);
    await see(panel(page, 'totals'), 'Refunds of voids');
    expect(await panel(page, 'by day').getByRole('link').first().getAttribute('href')).toContain(
      'currency=EUR',
    );
  });
});
