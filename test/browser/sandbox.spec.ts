import { USUAL_SIDE_BETS } from '../../src/game/engine/side-bets';
import { useCasino } from '../support/casino';
import { ok } from '../support/client';
import { button, describeInBrowser, see, useBrowser } from './browser';
import { signingIn } from './console';
import { roundsOf, seating } from './table';

describeInBrowser('the sandbox in a browser', () => {
  const casino = useCasino({ isSandbox: true });
  const visit = useBrowser();
  const [sit, signIn] = [seating(casino, visit), signingIn(casino, visit)];

  it('deals the scenario from its panel, and neither calls the round fair nor raises the alarm', async () => {
    const at = await sit({ browser: { viewport: { width: 360, height: 640 } } });
    await at.inPanel('Sandbox', async (panel) => {
      const surrender = panel.getByRole('option', { name: /surrender: the game has no surrender/ });
      expect(await surrender.isDisabled()).toBe(true);
      await panel.getByLabel('Scenario').selectOption('split_aces');
      await button(panel, 'Stack the shoe').click();
      await see(panel, 'Play: Split, Stand.');
    });
    await at.deal();
    await at.press('Split', 'Stand');
    await at.says('You win €2.00');

    await at.inPanel('Fairness', async (panel) => {
      await see(panel, 'chosen in the sandbox, so it is not a fair round');
      expect(await panel.locator('.failed b').allTextContents()).toEqual([
        'Every card follows from the seeds',
      ]);
    });
    expect(await at.page.locator('.alarm').count()).toBe(0);
    expect(await at.page.locator('nav').getAttribute('data-fair')).toBeNull();
    expect(await button(at.page, 'Sandbox').isVisible()).toBe(true);

    const page = await signIn(casino.operator, `#rounds?roundId=${(await roundsOf(at))[0].id}`);
    await see(page, 'Not a fair round: its cards were chosen');
  });

  it('deals typed cards, and names a card that the shoe does not hold', async () => {
    const at = await sit({ table: { gameId: 'single-deck' } });
    await at.inPanel('Sandbox', async (panel) => {
      const stack = async (cards) => {
        await panel.getByRole('textbox').fill(cards);
        await at.page.keyboard.press('Enter');
      };
      await stack('AS AS');
      await see(panel, 'one AS too many');
      await stack('ah, 9d 10s 8c');
      await see(panel, 'Next deal: AH 9D TS 8C.');
    });
    await at.deal();
    await at.says('You win €1.50');
  });

  it('pays a side bet’s top prize', async () => {
    ok(await casino.operator.post('/games', { id: 'sides', sideBets: USUAL_SIDE_BETS }));
    const at = await sit({ scenario: 'poker_top_prize', table: { gameId: 'sides' } });
    await at.spot(1).click();
    await button(at.page, /^Seat 1, Poker:/).click();
    await at.press('Deal');
    await at.page.getByRole('img', { name: 'Poker €1.00, Suited trips, €100.00' }).waitFor();
  });

  it('raises the alarm at chosen cards if the session does not say that it is a sandbox', async () => {
    const at = await sit({ scenario: 'blackjack' });
    await at.page.route('**/stream?*', (route) => route.abort());
    await at.page.route('**/sessions/current', async (route) => {
      const json = await (await route.fetch()).json();
      await route.fulfill({ json: { ...json, sandbox: undefined } });
    });
    const assets = [];
    at.page.on('request', (request) => assets.push(request.url()));
    await at.page.reload();
    await at.deal();
    await at.warns('failed the fairness check');
    expect(await button(at.page, 'Sandbox').count()).toBe(0);
    expect(assets.filter((url) => /assets\/sandbox/.test(url))).toEqual([]);
  });
});
