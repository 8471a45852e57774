import { useCasino } from '../support/casino';
import { event, ofRound } from '../support/edits';
import { ok } from '../support/client';
import { button, describeInBrowser, see, useBrowser } from './browser';
import { download, panel, signingIn, turnTo } from './console';

const MARKUP = '<img src=x onerror=alert(1)>';

describeInBrowser('the console', () => {
  const casino = useCasino();
  const visit = useBrowser();
  let honest, altered, open;

  beforeAll(async () => {
    const { operator } = casino;
    const table = await operator.createTable({ id: 'roma' });
    honest = await (await casino.seatFor(table, 'T 9 T T', { playerId: MARKUP })).play(500);
    altered = await (await casino.seatFor(table, '5 9 T')).play(100);
    const regular = await operator.seat(table);
    for (let round = 0; round < 30; round++) await regular.play(100);
    open = ok(await (await casino.seatFor(table, 'T 9 7')).bet(100));
    ok(await operator.patch('/tables/roma', { maxBet: 20_000, reason: MARKUP }));
    await operator.sealed();
    await casino.tamper(ofRound(altered.id, event(1, 'card', 'AS')));
  });

  const signIn = (fragment = '#rounds', credential = casino.operator.auditor.credential) =>
    signingIn(casino, visit)({ credential }, fragment);

  it('refuses a wrong key, and /play offers no demo here', async () => {
    const page = await signIn('', 'vk_wröng');
    await see(page, 'This key is unknown');
    await page.goto(`${casino.url}/play`);
    await see(page, 'Open this game from your casino.');
  });

  it('finds an honest round, steps and plays through it, and downloads its evidence', async () => {
    const page = await signIn();
    await page.getByRole('link', { name: altered.id }).waitFor();
    await page.getByLabel('Player').fill(MARKUP);
    await button(page, 'Search').click();
    await page.getByRole('link', { name: altered.id }).waitFor({ state: 'detached' });
    await page.getByRole('link', { name: honest.id }).click();
    await see(page, 'Every check holds, and the round is sealed');
    await see(page.getByRole('region', { name: 'Ledger' }), '+€10.00');
    await see(page.getByRole('region', { name: 'Ledger' }), MARKUP);

    const cards = page.locator('.card');
    await button(page, 'First event').click();
    expect(await cards.count()).toBe(0);
    await button(page, 'Next event').click();
    expect(await cards.count()).toBe(1);
    await button(page, /Seat 1: Stand/).click();
    await button(page, 'Previous event').click();
    expect(await cards.count()).toBe(3);
    await button(page, 'Play').click();
    await see(page.locator('.felt'), 'Win');

    const [, line] = (await download(page, 'Evidence')).split('\n');
    expect(JSON.parse(line).record.id).toBe(honest.id);
  });

  it('raises the alarm over an altered round, even if the server vouches for it', async () => {
    const page = await signIn(`#rounds?roundId=${altered.id}`);
    await see(page.getByRole('alert'), 'This round FAILED verification');
    await see(page.getByRole('alert'), /cards.*log/);
    await see(page.locator('.suspect'), 'ace of spades');
    await see(
      panel(page, 'Checks'),
      /In event 1 \(Seat 1: ace of spades\), the card should be the 5 of \w+, but is the ace of spades/,
    );
    await page.locator('.suspect [aria-current=true]').waitFor();

    await page.route('**/replay', (route) =>
      route.fulfill({ json: { verified: true, sealed: true, checks: [], frames: [] } }),
    );
    await page.reload();
    await see(page.getByRole('alert'), 'Failed: replay in this browser.');
  });

  it('shows an open round without a verdict, and says what is wrong with an id', async () => {
    const page = await signIn(`#rounds?roundId=${open.id}`);
    await see(page, 'This round is still open');
    await see(page, 'Not revealed yet');
    await page.goto(`${casino.url}/console#rounds?roundId=nonsense`);
    await see(page.getByRole('alert'), /round/);
  });

  it('shows returns, reports, the checkpoint and changes', async () => {
    const page = await signIn();
    const { auditor } = casino.operator;

    await turnTo(page, 'Returns');
    const [game] = (await auditor.read('/audit/reports/returns')).real;
    await page
      .getByRole('img', { name: `Actual return ${game.actualRtpPercent.toFixed(2)}%` })
      .waitFor();

    await turnTo(page, 'Reports');
    await see(page, 'The books balance');
    expect(await download(page, 'revenue.csv')).toBe(
      await auditor.read('/audit/reports/revenue.csv'),
    );

    await turnTo(page, 'Evidence');
    const checkpoint = await auditor.read('/audit/checkpoint');
    await see(page, checkpoint.rootHash);
    expect(JSON.parse(await download(panel(page, 'The log'), 'This checkpoint'))).toEqual(
      checkpoint,
    );
    expect((await download(page, 'The whole log')).trim().split('\n')).toHaveLength(
      checkpoint.size + 1,
    );
    expect(await download(page, 'The whole books')).toContain('"transfer"');

    await turnTo(page, 'Changes');
    await see(
      page.getByRole('row', { name: MARKUP }),
      'changed the table roma: largest bet from €100 to €200.',
    );

    await button(page, 'Sign out').click();
    await page.reload();
    await button(page, 'Sign in').waitFor();
  });
});
