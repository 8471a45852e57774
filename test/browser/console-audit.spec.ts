import { gzipSync } from 'node:zlib';
import { byHost } from '../../src/operators/auth/caller';
import { RevocationsService } from '../../src/operators/keys/revocations.service';
import { WitnessesService } from '../../src/witnesses/witnesses.service';
import { useCasino } from '../support/casino';
import { eventually, ok } from '../support/client';
import { event, ofRound } from '../support/edits';
import { startWitness } from '../trust/witness';
import { button, describeInBrowser, see, useBrowser } from './browser';
import { download, enter, panel, signingIn, turnTo } from './console';

const WINS = 'T 9 T T';

describeInBrowser('the console, for an auditor', () => {
  const casino = useCasino();
  const visit = useBrowser();
  const signIn = signingIn(casino, visit);
  const link = (page, { id }) => page.getByRole('link', { name: id });

  async function house(terms) {
    const operator = await casino.newOperator();
    const table = await operator.createTable(terms);
    const seat = (cards, options) => casino.seatFor(table, cards, options, operator);
    return { operator, auditor: operator.auditor, table, seat };
  }

  it('names a currency that the reports leave out', async () => {
    const { auditor, seat } = await house();
    const { id } = await (await seat(WINS)).play(100);
    await casino.tamper(
      `UPDATE rounds SET staked = 2 ^ 54, wagers = jsonb_set(wagers, '{0,3}', '18014398509481984') WHERE id = '${id}'`,
    );
    await see(await signIn(auditor, '#reports'), 'Left out: EUR');
  });

  it('searches by day, time, zone and amount, with the server’s decimals, and keeps the focus', async () => {
    const { operator, auditor, seat } = await house();
    const page = await signIn(auditor, '#rounds');
    await see(page, 'No round matches');
    const forint = await operator.createTable({ currency: 'HUF' });
    const [small, large] = [
      await (await seat(WINS)).play(100),
      await (await operator.seat(forint)).play(5000),
    ];
    const search = async (fields) => {
      for (const [label, value] of Object.entries(fields))
        await page.getByLabel(label, { exact: true }).fill(value);
      await page.keyboard.press('Enter');
    };

    await page.getByLabel('Time zone').selectOption('Pacific/Kiritimati');
    const [day, time] = new Date(Date.parse(small.endedAt) + 14 * 3_600_000)
      .toISOString()
      .split(/[T.]/);
    await search({ 'From day': day, 'To day': day });
    await see(page.getByRole('row', { name: small.id }), `${day} ${time}`);
    await see(page.getByRole('row', { name: large.id }), 'HUF 50.00');
    await page.locator('[name=to]:focus').waitFor();

    await search({ 'Least staked': '49.99' });
    await see(page, 'Choose a currency');
    await page.locator('[name=currency]').selectOption('HUF');
    await search({ 'Most staked': '1,00' });
    await see(page, 'Most staked must be a number with no commas');
    await search({ 'Most staked': '50' });
    await link(page, large).waitFor();
    expect(await link(page, small).count()).toBe(0);
    await search({ 'To time': '00:00' });
    await see(page, 'No round matches');
    await search({ Session: 'nonsense' });
    await see(page, 'Session must be a UUID');
  });

  it('shows a player’s own stake at a shared table, and keeps the list for Back', async () => {
    const { operator, auditor, seat } = await house({ mode: 'shared', seats: 2 });
    const [ann, bob] = [await seat('T T 9 T 8 T', { playerId: 'ann' }), await seat('?')];
    ok(await ann.bet(100));
    const shared = await bob.finish(ok(await ann.act(ok(await bob.bet(700)), 'stand')));
    const solo = await operator.seat(await operator.createTable(), {
      playerId: 'ann',
      balance: 100_000,
    });
    for (let count = 0; count < 52; count++) await solo.play(200);

    const page = await signIn(auditor, '#rounds', { viewport: { width: 390, height: 720 } });
    await page.getByLabel('Player').fill('ann ');
    await button(page, 'Search').click();
    await see(page, '€2.00');
    await page.locator('[data-title="Player staked"]').first().waitFor();
    await button(page, 'Show more').click();
    const row = page.getByRole('row', { name: shared.id });
    expect(await row.locator('.number').allTextContents()).toEqual(['€1.00', '€2.00']);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    await link(page, shared).click();
    await see(page, 'Every check holds');
    await page.goBack();
    await eventually(async () => (await link(page, shared).boundingBox()).y < 720);
  });

  it('says what a player lost yesterday, from the top losers down to the rounds', async () => {
    const { auditor, seat } = await house();
    const { id } = await (await seat('T T 8 T', { playerId: 'unlucky' })).play(700);
    await casino.tamper(`
      UPDATE rounds SET ended_at = '2020-02-29T22:30Z' WHERE id = '${id}';
      UPDATE player_rounds SET ended_at = '2020-02-29T22:30Z' WHERE round_id = '${id}'`);
    const page = await signIn(auditor, '#reports', {
      timezoneId: 'Europe/Rome',
      prepare: (opened) => opened.clock.setFixedTime('2020-02-29T23:30Z'),
    });

    await button(page, 'Last month').click();
    await panel(page, 'top losers').getByRole('link', { name: 'unlucky' }).click();
    await see(page, 'The player lost €7.00');
    expect(page.url()).toContain('from=2020-02-01&to=2020-02-29&timeZone=Europe%2FRome');
    await button(page, 'Today').click();
    await see(page, 'no round, deposit or withdrawal in this period');
    await button(page, 'Yesterday').click();
    await page.getByRole('link', { name: '2020-02-29' }).click();
    await see(page, '1 round in all');
    await see(page.getByRole('row', { name: 'EUR, settled' }), '-€7.00');
  });

  it('searches the night that the clocks go back, in a link’s zone, and keeps the user’s own', async () => {
    const { auditor, seat } = await house();
    const [first, second] = [await (await seat(WINS)).play(), await (await seat(WINS)).play()];
    await casino.tamper(`
      UPDATE rounds SET ended_at = '2020-10-25T00:16Z' WHERE id = '${first.id}';
      UPDATE rounds SET ended_at = '2020-10-25T01:16Z' WHERE id = '${second.id}'`);
    const search = 'from=2020-10-25&fromTime=02:15&to=2020-10-25&toTime=02:20&timeZone=Europe/Rome';
    const page = await signIn(auditor, `#rounds?${search}`, { timezoneId: 'Asia/Tokyo' });

    await see(page, '2 rounds in all');
    await see(page.getByRole('row', { name: first.id }), '2020-10-25 02:16:00 (UTC+02:00)');
    await page.getByLabel('From which 02:15').selectOption('The second, UTC+01:00');
    await button(page, 'Search').click();
    await see(page, '1 round in all');
    expect(await link(page, second).getAttribute('href')).toContain('timeZone=Europe%2FRome');

    // The clocks skip 02:30 on this day.
    await page.getByLabel('From day').fill('2020-03-29');
    await page.getByLabel('From time').fill('02:30');
    const asked = page.waitForRequest(/audit\/rounds\?/);
    await button(page, 'Search').click();
    expect(new URL((await asked).url()).searchParams.get('from')).toBe('2020-03-29T01:00:00.000Z');

    await see(page, 'Use my own zone, Asia/Tokyo');
    await turnTo(page, 'Changes');
    await page.reload();
    expect(await page.getByLabel('Time zone').inputValue()).toBe('Asia/Tokyo');
  });

  it('downloads what the form says, shown or not', async () => {
    const { auditor, seat } = await house();
    await (await seat(WINS)).play();
    const page = await signIn(auditor, '#reports');
    await page.getByLabel('From day').fill('2020-01-01');
    await page.getByLabel('To day').fill('2019-12-31');
    await page.getByLabel('Time zone').selectOption('Europe/Rome');
    await see(page, 'must not end before it begins');
    await page.getByLabel('To day').fill('2020-01-31');
    const asked = page.waitForRequest(/revenue\.csv/);
    expect((await download(page, 'revenue.csv')).trim().split('\n')).toHaveLength(1);
    expect(Object.fromEntries(new URL((await asked).url()).searchParams)).toEqual({
      from: '2020-01-01',
      to: '2020-02-01',
      timeZone: 'Europe/Rome',
    });
  });

  it('leads from one stake to the other, and names the rounds that are wrong', async () => {
    const { operator, auditor, seat } = await house();
    const [mispaid, impossible] = [
      await (await seat(WINS)).play(500),
      await (await seat(WINS)).play(100),
    ];
    const voided = ok(await (await seat(WINS)).bet(200));
    ok(await operator.post(`/rounds/${voided.id}/void`, { reason: 'test' }));
    ok(await (await seat(WINS)).bet(400));
    await operator.sealed();
    const page = await signIn(auditor, '#reports');
    await see(page, 'The books balance');
    expect(await panel(page, 'from settled stakes').locator('td').allTextContents()).toEqual([
      '€6.00',
      '€2.00',
      '€4.00',
      '€0.00',
      '€0.00',
      '€12.00',
    ]);

    const payout = mispaid.events.findIndex(({ type }) => type === 'hand_settled');
    await casino.tamper(
      ofRound(
        mispaid.id,
        `UPDATE rounds SET paid = 5000 WHERE id = $round; ${event(payout, 'amount', '$5000')}`,
      ),
    );
    await casino.tamper(ofRound(impossible.id, event(1, 'seat', 'seat5')));
    await turnTo(page, 'Returns');
    await see(page.getByRole('alert'), 'Chance cannot cause that');
    for (const round of [mispaid, impossible]) await link(page, round).waitFor();
    await turnTo(page, 'Reports');
    await see(page.getByRole('alert'), '1 round unlike the ledger');
    await link(panel(page, 'amiss'), mispaid).click();
    await see(panel(page, 'Checks'), 'the amount should be €10.00, but is €50.00');
  });

  it('goes on reading every row when the period changes', async () => {
    const page = await signIn((await house()).auditor, '#reports?full=true');
    await page.getByLabel('From day').fill('2020-01-01');
    const asked = page.waitForRequest(/reconciliation\?.*from=2020/);
    await button(page, 'Show').click();
    expect(new URL((await asked).url()).searchParams.get('full')).toBe('true');
  });

  it('says how many rounds a verdict on returns needs', async () => {
    const { auditor, seat } = await house();
    await (await seat(WINS)).play();
    await see(await signIn(auditor, '#returns'), 'It has 1, and needs about 500.');
  });

  it('holds a player’s receipts against the log', async () => {
    const { operator, auditor, seat } = await house();
    const reply = await (await seat(WINS)).play();
    await operator.sealed();
    const page = await signIn(auditor, `#rounds?roundId=${reply.id}`);
    const give = async (content, verdict, name = 'receipts') => {
      await page
        .locator('[type=file]')
        .setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(content) });
      await see(panel(page, 'receipts'), verdict);
    };
    const [saved, other] = [JSON.stringify(reply), '{"id":"another","receipt":""}'];
    await give(`\uFEFF${other}\r\n${saved}\r\n`, 'The log agrees with 1 receipt');
    await see(page, /vouches for seat 1 of the player ".+", with €1.00 staked and €2.00 paid/);
    await give(Buffer.from(`\uFEFF${saved}${saved}`, 'utf16le'), 'agrees with 2 receipts');
    await give(gzipSync(JSON.stringify(reply, null, 2).repeat(3)), 'agrees with 3', 'receipts.gz');
    await give(JSON.stringify([{ ...reply, paid: 900 }], null, 2), 'not authentic');
    await give(other, 'no receipt of this round');
    await give('<html>', 'line 1: it is not a JSON object');
    await casino.tamper(ofRound(reply.id, event(1, 'card', 'AS')));
    await page.reload();
    await give(JSON.stringify(reply), 'differs at event 1');
  });

  it('checks a witness’s cosignatures, and raises the sealer’s alarm', async () => {
    const { operator, auditor, seat } = await house();
    const round = await (await seat(WINS)).play();
    const witness = await startWitness('witness.example/w1', (await operator.sealed()).verifierKey);
    try {
      await casino.app.get(WitnessesService).add(byHost(operator.name), witness.key, witness.url);
      await eventually(async () =>
        (await auditor.read('/audit/status')).witnesses.every(({ size }) => size > 0),
      );
      const page = await signIn(auditor, '#evidence');
      for (const log of ['The log', 'The books'])
        await see(panel(page, log).locator('.passed'), 'This browser checked the signature');
      const rounds = await auditor.read('/audit/checkpoint', { witnessed: true });
      const status = await auditor.read('/audit/status');
      const late = status.witnesses.map((each) => ({ ...each, lagSeconds: 601 }));
      for (const [path, json, log, verdict] of [
        ['checkpoint?*', { ...rounds, size: 900 }, 'The log', 'Cosigned at size 1,'],
        ['books/checkpoint?*', rounds, 'The books', /does not verify|is behind/],
        ['status', { ...status, witnesses: late }, 'The log', 'A witness is behind'],
      ]) {
        await page.route(`**/audit/${path}`, (route) => route.fulfill({ json }));
        await page.reload();
        await see(panel(page, log), verdict);
        await page.unroute(`**/audit/${path}`);
      }
      await turnTo(page, 'Now');
      await see(page, 'No alarm is raised');
      await see(panel(page, 'Today'), '€2.00');

      await casino.tamper(`INSERT INTO seal_queue (operator_id, round_id, ended_at, leaf_hash, mac, refusal)
                           VALUES ('${operator.name}', '${round.id}', now(), '', '', 'it was edited')`);
      await button(page, 'Refresh').click();
      await see(page.getByRole('alert'), `${round.id} it was edited`);
      expect(await page.getByText('No alarm is raised').count()).toBe(0);
      expect((await casino.operator.read('/audit/status')).alarms).toEqual([]);
    } finally {
      await witness.close();
    }
  });

  it('leaves nothing for the next operator, and says why it has signed someone out', async () => {
    const [first, second] = [await house(), await house()];
    const page = await signIn(first.auditor, '#rounds?playerId=secret-player');
    await turnTo(page, 'Changes');
    await page.getByLabel('Id of what changed').fill('secret-player');
    await button(page, 'Search').click();
    await see(page, 'No change matches');
    await button(page, 'Sign out').click();
    expect(page.url()).not.toContain('secret');
    await enter(page, second.auditor.credential);
    await see(page, second.operator.name);
    await page.goBack();
    await page.goBack();
    await eventually(() => !page.url().includes('secret'));
    expect(await page.content()).not.toContain('secret');

    await casino.app
      .get(RevocationsService)
      .revoke({ id: (await second.auditor.read('/keys/current')).id });
    await page.goto(`${casino.url}/console#tables`);
    await see(page, 'has been revoked, or has expired');
    await page.route('**/keys/current', () => undefined);
    await enter(page, first.auditor.credential);
    await see(page, 'Signing in…');
  });

  it('has /docs call the server under its prefix, with a new key for each bet', async () => {
    const { table, operator } = await house();
    const { session } = await operator.seat(table);
    const calls = [];
    const page = await visit(`${casino.url}/games/21/docs`, {
      prepare: (tab) =>
        tab.route('**/*', async (route) => {
          const [url, key] = [route.request().url(), route.request().headers()['idempotency-key']];
          if (key) calls.push([url, key]);
          await route.fulfill({
            response: await route.fetch({ url: url.replace('/games/21', '') }),
          });
        }),
    });
    const bet = page.locator('#operations-Rounds-bet');
    await bet.getByText('Place a bet').click();
    await page.evaluate(
      (token) => window.ui.preauthorizeApiKey('sessionToken', token),
      session.token,
    );
    await button(bet, /Try it out/).click();
    for (const count of [1, 2]) {
      await button(bet, 'Execute').click();
      await eventually(() => calls.length === count);
      await see(bet.locator('.live-responses-table'), /^(201|409)$/);
    }
    expect(calls.map(([url]) => url)).toEqual(Array(2).fill(`${casino.url}/games/21/rounds`));
    expect(calls[0][1]).not.toBe(calls[1][1]);
  });
});
