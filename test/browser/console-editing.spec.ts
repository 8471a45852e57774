import { KeysService } from '../../src/operators/keys/keys.service';
import { SCOPES } from '../../src/operators/keys/scopes';
import { useCasino } from '../support/casino';
import { ok, Operator, verdict } from '../support/client';
import { button, describeInBrowser, see, useBrowser } from './browser';
import { confirm, panel, signingIn, turnTo } from './console';

describeInBrowser('editing in the console', () => {
  const casino = useCasino();
  const signIn = signingIn(casino, useBrowser());
  const reason = 'Case 4711';

  async function newManager() {
    const { name } = await casino.newOperator();
    return new Operator(
      casino.url,
      await casino.app.get(KeysService).create(name, { name: 'Nora', scopes: SCOPES }),
    );
  }

  /** Opens an action's dialog, and types into its fields. */
  async function fillIn(within, name, values) {
    await button(within, name).click();
    const dialog = within.getByRole('dialog');
    for (const [label, value] of Object.entries({ ...values, Reason: reason }))
      await dialog.getByLabel(label).first().fill(value);
    return dialog;
  }
  const submit = async (within, name, values) =>
    button(await fillIn(within, name, values), 'Confirm').click();

  const loseReply = (page, pattern) => {
    let isLost = false;
    return page.route(pattern, async (route) => {
      if (isLost || route.request().method() === 'GET') return route.continue();
      isLost = true;
      await route.fetch();
      return route.abort();
    });
  };

  it('edits limits without overwriting a colleague, and stores one time-out after a lost reply', async () => {
    const operator = await newManager();
    const page = await signIn(operator, '#players?playerId=ann');
    await submit(page, 'Add a limit', { Amount: '0,29', Currency: 'eur' });
    await see(page, 'The amount must be a number with no commas');
    await page.getByLabel('Amount').fill('0.29');
    await button(page, 'Confirm').click();
    await see(panel(page, 'Limits'), '€0.29');

    const dialog = await fillIn(panel(page, 'Limits'), 'Change', { Amount: '90' });
    const limits = [{ kind: 'loss', period: 'day', currency: 'EUR', amount: 10 }];
    ok(await operator.patch('/players/ann', { limits, reason }));
    await button(dialog, 'Confirm').click();
    await see(dialog, 'Somebody has changed this');
    await button(dialog, 'Cancel').click();
    await see(panel(page, 'Limits'), '€0.10');
    await submit(page, 'Change', { Amount: '90' });
    await see(page, 'ann has a loss limit of €90 a day.');

    await loseReply(page, '**/exclusions');
    const exclusion = await fillIn(page, 'Exclude', { Days: '7' });
    await exclusion.getByLabel('Kind').selectOption('time_out');
    await button(exclusion, 'Confirm').click();
    await see(exclusion, 'The first request may have taken effect');
    await button(exclusion, 'Confirm').click();
    await see(page, 'ann is excluded until');
    expect(await operator.all('/players/ann/exclusions')).toHaveLength(1);

    await turnTo(page, 'Protection');
    await see(page, 'The loss limit of €0.10 a day was raised to €90.');
    await see(panel(page, 'Totals'), 'Exclusions begun');
  });

  it('makes and edits a table, sets the policy, and closes all play', async () => {
    const operator = await newManager();
    const page = await signIn(operator, '#policy');
    await submit(page, 'Edit the rules', { 'Least seconds between bets': '0.5' });
    await see(page, /^Least seconds between bets must be a whole number/);
    await page.getByLabel('Least seconds between bets').fill('5');
    await button(page, 'Confirm').click();
    await see(page, 'The policy is changed.');
    await confirm(page, 'Close all play', reason);
    await see(page, /Play at .* is closed/);
    expect(await operator.read('/operator')).toMatchObject({
      status: 'closed',
      policy: { minRoundSeconds: 5 },
    });

    await turnTo(page, 'Tables');
    const dialog = await fillIn(page, 'New table', {
      'Id, of': 'roma',
      Currency: 'EUR',
      'Least bet': '1',
      'Largest bet': '10',
    });
    await dialog.getByRole('combobox', { name: 'Game' }).selectOption('six-deck');
    await button(dialog, 'Confirm').click();
    await see(page, 'The table roma is open.');
    await submit(page, 'Edit', { 'Largest bet': '25' });
    await see(page, 'The table roma is changed.');
    expect(await operator.read('/tables/roma')).toMatchObject({
      maxBet: 2500,
      chips: [100, 500, 2500],
      ownMinRoundSeconds: 0,
    });
  });

  it('shows a new key once, and makes no second key after a lost reply', async () => {
    const operator = await newManager();
    const page = await signIn(operator, '#keys');
    await submit(page, 'New key', { 'Name of': 'Ida' });
    const made = new Operator(
      casino.url,
      await panel(page, 'The new key').locator('pre').textContent(),
    );
    expect(await made.read('/keys/current')).toMatchObject({ name: 'Ida', scopes: ['read'] });
    await confirm(page.getByRole('row', { name: 'Ida' }), 'Revoke', reason);
    await see(page, 'The key “Ida” is revoked.');
    expect(await page.content()).not.toContain(made.credential);
    expect(verdict(await made.get('/keys/current'))).toBe('401 unauthenticated');

    await loseReply(page, '**/keys');
    await submit(page, 'New key', { 'Name of': 'Ida' });
    await see(page, 'The first request may have taken effect');
    await button(page, 'Confirm').click();
    await see(page, 'The key was made, but the reply with its text was lost.');
    expect((await operator.all('/audit/changes', { subject: 'key' })).slice(0, 3)).toMatchObject(
      ['created', 'revoked', 'created'].map((action) => ({ action, reason })),
    );
  });
});
