import { useCasino } from '../support/casino';
import { eventually, ok } from '../support/client';
import { button, describeInBrowser, see, useBrowser } from './browser';
import { confirm, enter, panel, signingIn, turnTo } from './console';

describeInBrowser('the console, for a partner', () => {
  const casino = useCasino();
  const signIn = signingIn(casino, useBrowser());

  /** The operators use the same ids for different things, so that a mix-up shows. */
  async function open(partner, id, decimals) {
    ok(await partner.post('/operators', { id }));
    const operator = partner.at(id);
    ok(await operator.post('/currencies', { code: 'GOLD', decimals }));
    const table = await operator.createTable({ id: 'main', currency: 'GOLD' });
    await (
      await casino.seatFor(table, 'T 9 T T', { playerId: `fan-of-${id}` }, operator)
    ).play(1234);
    return operator;
  }

  it('reports on all operators, switches between them, and keeps them apart', async () => {
    const partner = await casino.newPartner('group');
    const [roma, oslo] = [await open(partner, 'roma', 2), await open(partner, 'oslo', 3)];
    ok(await partner.patch('/operators/oslo', { suspended: true, reason: 'Unpaid' }));
    const page = await signIn(partner);
    const chooser = page.getByRole('combobox', { name: 'Operator' });
    const switchTo = async (id) => {
      await Promise.all([page.waitForEvent('load'), chooser.selectOption(id)]);
      expect(await chooser.inputValue()).toBe(id);
    };
    const rowOf = (title, id) => panel(page, title).getByRole('row', { name: id });

    await see(rowOf('each operator', 'roma'), '12.34');
    await see(rowOf('each operator', 'oslo'), '1.234');
    await see(rowOf('Status now', 'oslo'), 'The partner has suspended new bets');
    await see(rowOf('Status now', 'roma'), 'No alarm is raised');

    await switchTo('roma');
    await turnTo(page, 'Rounds');
    await page.getByLabel('Player').fill('fan-of-roma');
    await button(page, 'Search').click();
    await see(page.getByRole('table'), '12.34');
    const link = page.url();
    expect(link).toBe(
      `${casino.url}/console?operator=roma#rounds?playerId=fan-of-roma&timeZone=UTC`,
    );
    await switchTo('oslo');
    await see(page.getByRole('table'), '1.234');
    expect(await page.content()).not.toContain('fan-of-roma');

    // The user goes back to the other operator while a dialog is open and its reply is on the way.
    await turnTo(page, 'Tables');
    await page.route('**/tables/main', async (route) => void (await route.fetch()));
    await confirm(page, 'Close', 'For the night');
    await see(page.getByRole('dialog'), 'Operator: oslo');
    await eventually(async () => (await oslo.read('/tables/main')).status === 'closed');
    await Promise.all([page.waitForEvent('load'), page.evaluate('history.go(-2)')]);
    await see(page.getByRole('table'), 'fan-of-roma');
    expect(await chooser.inputValue()).toBe('roma');
    expect(await page.getByRole('dialog').count()).toBe(0);
    expect((await roma.read('/tables/main')).status).toBe('open');

    await switchTo('oslo');
    await turnTo(page, 'Changes');
    await see(page, 'Head office suspended the operator');
    await see(page, 'gave the operator to the partner group');
    await see(page, 'let the key “Head office” of the partner group work at this operator');
    await page.setViewportSize({ width: 400, height: 400 });
    await page.getByRole('row').last().scrollIntoViewIfNeeded();
    expect((await chooser.boundingBox()).y).toBeGreaterThanOrEqual(0);

    // A reply that was asked for before a sign-out says nothing to the next user.
    let reply;
    await page.unrouteAll();
    await page.route('**/tables/main', (route) => (reply = route));
    await turnTo(page, 'Tables');
    await confirm(page, 'Open', 'Morning');
    await button(page, 'Cancel').click();
    await button(page, 'Sign out').click();
    await enter(page, casino.operator.credential);
    await see(page, 'acme');
    await Promise.all([
      page.waitForEvent('requestfinished', (request) => request.method() === 'PATCH'),
      reply.continue(),
    ]);
    await see(page, 'No round is open');
    expect(await page.content()).not.toContain('The table main');
    expect(await chooser.count()).toBe(0);
    await page.evaluate('history.go(-3)');
    await see(page, 'which this key cannot use');
    await eventually(() => page.url() === `${casino.url}/console`);

    const passedOn = link.slice(link.indexOf('?'));
    await see((await signIn(partner, passedOn)).getByRole('table'), 'fan-of-roma');
    for (const stranger of [casino.operator, await casino.newPartner()])
      await see(
        await signIn(stranger, passedOn),
        'This link is for the operator “roma”, which this key cannot use.',
      );
  });
});
