import { randomUUID } from 'node:crypto';
import { USUAL_SIDE_BETS } from '../../src/game/engine/side-bets';
import { useCasino } from '../support/casino';
import { eventually, ok } from '../support/client';
import { openHouse } from '../wallet/outside';
import { button, describeInBrowser, see, useBrowser } from './browser';
import { confirm, download, panel, signingIn, turnTo } from './console';
import { roundsOf, seating } from './table';

const WINS = 'T 9 T T';

describeInBrowser('promotions in a browser', () => {
  const casino = useCasino({ isSandbox: true });
  const visit = useBrowser();
  const [sit, signIn] = [seating(casino, visit), signingIn(casino, visit)];

  async function grant({ playerId }, terms = {}) {
    const body = {
      playerIds: [playerId],
      currency: 'EUR',
      amount: 500,
      count: 1,
      expiresAt: '2099-01-05T12:00:00.000Z',
      reason: 'Welcome',
      ...terms,
    };
    const headers = { 'Idempotency-Key': randomUUID() };
    return ok(await casino.operator.post('/grants', body, headers)).items[0];
  }
  const inTray = ({ page }, left) =>
    page.getByRole('radio', { name: new RegExp(`^Free chip €5, ${left} left, until Jan 5, 2099`) });
  const expectFair = (at) =>
    at.inPanel('Fairness', async (dialog) => {
      await see(dialog, 'Every step was signed');
      expect(await dialog.getByText('failed').count()).toBe(0);
    });

  it('lets a player with no money win with a chip by keyboard, and never rebets cash in its place', async () => {
    const at = await sit({ shuffled: WINS, session: { balance: 0 } });
    await at.warns('Your balance is below');
    await grant(at.player);
    await inTray(at, 1).waitFor();
    await at.stopsWarning('Your balance is below');
    for (const key of ['1', '2']) await at.page.keyboard.press(key);
    await at.warns('You have no more of these free chips.');
    await at.page.keyboard.press('z');
    await inTray(at, 1).waitFor();
    await at.page.keyboard.press('1');
    await inTray(at, 0).waitFor();
    await at.page.keyboard.press('b');
    await at.page.getByRole('img', { name: 'Seat 1: Free chip €5.00' }).waitFor();
    await at.shows('Bet', '€5 free');
    await at.shows('Balance', '€0.00');
    await at.press('Stand');
    await at.says('You win €5.00');
    await at.shows('Balance', '€5.00');
    await at.offers('new_bet');
    await expectFair(at);
    await at.inPanel('Help', (dialog) => see(dialog, 'the chip itself is not paid out'));
  });

  it('returns a pushed chip, which Rebet plays again', async () => {
    const at = await sit({ scenario: 'push' });
    const { id } = await grant(at.player);
    await inTray(at, 1).check();
    await at.deal();
    await at.press('Stand');
    await at.says(/^Your free chip returns$/);
    await at.inPanel('History', async (dialog) => {
      await dialog.locator('summary').click();
      await see(dialog, 'Seat 1: Free chip, €5.00');
      await see(dialog, 'Your free chip returns');
    });
    await at.press('Rebet');
    await eventually(async () => (await roundsOf(at)).length === 2);
    expect((await roundsOf(at))[0]).toMatchObject({ staked: 0, seats: [{ grantId: id }] });
  });

  it('takes chips on several seats of a shared table, with a side bet and a double in cash', async () => {
    ok(await casino.operator.post('/games', { id: 'sides', sideBets: USUAL_SIDE_BETS }));
    const table = { gameId: 'sides', mode: 'shared', seats: 2, maxSeatsPerPlayer: 2 };
    const at = await sit({ shuffled: '6 T T 5 9 T T', table, session: { maxBet: 200 } });
    await grant(at.player, { count: 2 });
    await inTray(at, 2).check();
    for (const seat of [1, 2]) await at.spot(seat).click();
    const pair = button(at.page, /^Seat 1, Pair:/);
    await pair.click();
    await at.warns('Side bets are paid in cash.');
    await at.chooseChip('€1');
    await at.spot(1).click();
    await at.warns('Cash cannot be added to a free chip.');
    await pair.click();
    await at.press('×2', 'Place bet', 'Double');
    await at.shows('Bet', '€7.00 + €10 free');
    await at.shows('Balance', '€93.00');
    await at.press('Stand');
    await at.says('You win €8.00 · You lose a free chip');
    await at.shows('Balance', '€108.00');
    await expectFair(at);
  });

  it('takes a cancelled or expired chip off the felt and out of the tray', async () => {
    const at = await sit();
    const { id } = await grant(at.player);
    await inTray(at, 1).check();
    await at.spot(1).click();
    ok(await casino.operator.post(`/grants/${id}/cancel`, { reason: 'A mistake' }));
    await at.warns('That free chip can no longer be played.');
    await button(at.page, 'Seat 1: Bet €0.00').waitFor();

    await grant(at.player, { expiresAt: new Date(Date.now() + 4000).toISOString() });
    const chip = at.page.getByRole('radio', { name: /^Free chip/ });
    await chip.waitFor();
    await chip.waitFor({ state: 'detached' });
  });

  it('explains a chip that the server refuses, and shows a round that another device began with one', async () => {
    const at = await sit({ scenario: 'lose' });
    const { id } = await grant(at.player);
    await at.page.route('**/rounds', (route) => {
      const postData = route.request().postData().replace(id, randomUUID());
      return route.continue({ postData });
    });
    await inTray(at, 1).check();
    await at.deal();
    await at.warns('That free chip can no longer be played.');

    ok(await at.player.bet({ bets: [{ amount: 500, grantId: id }] }));
    await at.page.reload();
    await at.press('Stand');
    await at.says(/^You lose a free chip$/);
  });

  it('shows the bonus money in an operator’s wallet, at the table and in the console', async () => {
    const { operator, table } = await openHouse(casino, { bonus: 2000 });
    const at = await sit({ shuffled: WINS, table, operator, session: { balance: 0 } });
    await at.shows('Incl. bonus', '€20.00');
    await at.deal();
    await at.shows('Incl. bonus', '€19.00');
    await at.press('Stand');
    await at.shows('Incl. bonus', '€21.00');
    await expectFair(at);

    const page = await signIn(operator.auditor, `#players?playerId=${at.player.playerId}`);
    await see(panel(page, 'Balances'), 'Incl. bonus €21.00');
    await see(panel(page, 'Wallet calls'), 'Incl. bonus €1.00');
    await turnTo(page, 'Reports');
    await see(panel(page, 'Real money: cash and promotions'), /^€1.00$/);
  });

  it('prints, explains and pays the Charlie rule', async () => {
    ok(
      await casino.operator.post('/games', {
        id: 'charlie',
        rules: { charlieCards: 5 },
        allowPlayerAdvantage: true,
      }),
    );
    const at = await sit({ shuffled: '2 T 2 T 2 3 3', table: { gameId: 'charlie' } });
    await see(at.page, '5-card Charlie pays 1:1');
    await at.inPanel('Help', (dialog) => see(dialog, 'A hand that reaches 5 cards'));
    await at.deal();
    await at.press('Hit', 'Hit', 'Hit');
    await at.says('You win €1.00');
    await see(at.hand('Seat 1'), 'Charlie');
    await expectFair(at);
  });

  it('grants to a pasted list once, though a reply is lost, and cancels and reports in the console', async () => {
    const operator = await casino.newOperator();
    const table = await operator.createTable({ id: 'oslo' });
    const page = await signIn(operator, '#promotions', { timezoneId: 'Europe/Oslo' });
    await button(page, 'Grant free chips').click();
    const dialog = page.getByRole('dialog');
    await dialog.getByLabel('Tables').selectOption('oslo');
    for (const [label, text] of Object.entries({
      'one id on each line': 'ann\n bo, jr \n\nann\n',
      'Chips for each': '3',
      'Value of one': '5,00',
      Expiry: '2099-07-01T12:00',
      Campaign: 'Summer',
      Reason: 'Newsletter',
    }))
      await dialog.getByLabel(label).fill(text);
    await see(dialog, 'The list has 2 players');
    await button(dialog, 'Confirm').click();
    await see(dialog, 'The value must be a number with no commas');
    await dialog.getByLabel('Value of one').fill('5.00');
    await page.route('**/grants', (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await button(dialog, 'Confirm').click();
    await see(dialog, 'The server did not answer.');
    await button(dialog, 'Confirm').click();
    await see(page, 'Each of 2 players got 3 free chips of €5.00.');
    const grants = await operator.all('/grants');
    const terms = { amount: 500, tableIds: ['oslo'], expiresAt: '2099-07-01T10:00:00.000Z' };
    expect(grants).toMatchObject([terms, terms]);

    const ann = await casino.seatFor(table, WINS, { playerId: 'ann' }, operator);
    const grantId = grants.find(({ playerId }) => playerId === 'ann').id;
    const round = await ann.play({ bets: [{ amount: 500, grantId }] });
    const reader = await signIn(operator.auditor, '#players?playerId=ann');
    await see(panel(reader, 'Free chips'), '3 × €5.00');
    expect(await reader.getByRole('button', { name: /chips/ }).count()).toBe(0);

    await page.getByRole('link', { name: 'ann' }).click();
    await page.getByRole('heading', { name: 'Player ann' }).waitFor();
    await confirm(panel(page, 'Free chips'), 'Cancel chips', 'Abuse');
    await see(page, 'The grant to ann is cancelled.');
    await page.getByRole('link', { name: round.id }).click();
    await see(page, 'The seeds and decisions give this round here too.');
    await see(panel(page, 'Cards and decisions'), 'Seat 1: Free chip, €5.00');
    await turnTo(page, 'Changes');
    await see(
      page,
      'granted the player bo, jr 3 free chips of €5 for oslo, until 2099-07-01 12:00:00, in the campaign “Summer”.',
    );
    await see(page, 'cancelled a grant to the player ann, with 2 free chips of €5 left');
    await turnTo(page, 'Reports');
    await see(panel(page, 'Real money: cash and promotions'), '-€5.00');
    expect(await panel(page, 'Real money: free chips').getByRole('cell').allTextContents()).toEqual(
      ['Summer', '6', '€30.00', '1', '€5.00', '0', '2', '€5.00'],
    );
    expect(await download(page, 'free-chips.csv')).toContain('Summer');
  });
});
