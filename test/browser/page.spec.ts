import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { REFUSALS } from '../../src/infra/common/refusal';
import { ENGLISH } from '../../src/text/english';
import { useCasino } from '../support/casino';
import { eventually, ok, verdict } from '../support/client';
import { openHouse } from '../wallet/outside';
import { button, describeInBrowser, see, useBrowser } from './browser';
import { roundsOf, seating, TablePage } from './table';

const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true };

describeInBrowser('the page /play', () => {
  const casino = useCasino({ VENTUNO_DEMO: 'true' });
  const visit = useBrowser();
  const sit = seating(casino, visit);

  it('offers the demo tables, in under 150 KB and from this server alone', async () => {
    const responses = [];
    const page = await visit(`${casino.url}/play`, {
      prepare: (tab) => tab.on('response', (one) => responses.push(one)),
    });
    await button(page, /Single Deck/).click();
    await see(page, 'FUN 1,000.00');
    expect(responses.filter((one) => !one.url().startsWith(casino.url))).toEqual([]);
    const files = responses.filter((one) => /\/play$|\/assets\//.test(one.url()));
    const sizes = await Promise.all(files.map((one) => one.request().sizes()));
    expect(sizes.reduce((sum, size) => sum + size.responseBodySize, 0)).toBeLessThan(150_000);
    expect(await files.find((one) => one.url().endsWith('.js')).allHeaders()).toMatchObject({
      'cache-control': 'public, max-age=31536000, immutable',
      'content-encoding': 'br',
      vary: expect.stringMatching(/accept-encoding/i),
    });
  });

  it('keeps a guest’s hand and balance through leaving, going back and closing the tab', async () => {
    const lobby = await visit(`${casino.url}/play`);
    casino.stack({ rules: { decks: 1 } }, 'T 9 T T');
    const resume = async (page) => {
      await button(page, /Single Deck.*You left in the middle of a hand here/).click();
      const at = new TablePage(page);
      await at.says('Your turn');
      await at.shows('Balance', 'FUN 999.00');
      return at;
    };
    await button(lobby, /Single Deck/).click();
    const first = new TablePage(lobby);
    await first.typeSeed('');
    await first.deal();
    await first.says('Your turn');

    await button(lobby, 'Leave the table').click();
    await button(lobby.getByRole('dialog'), 'Leave the table').click();
    await button(lobby, 'Choose a table').click();
    await resume(lobby);
    await lobby.goBack();
    await resume(lobby);
    const tab = await lobby.context().newPage();
    await lobby.close();
    await tab.goto(`${casino.url}/play`);
    const at = await resume(tab);
    await at.press('Stand');
    await at.shows('Balance', 'FUN 1,001.00');

    await tab.goBack();
    await button(tab, 'Start afresh as a new guest').click();
    await tab.getByLabel('Language').selectOption('it');
    await button(tab, /Blackjack a un mazzo/).click();
    await at.shows('Saldo', '1000,00 FUN');
  });

  it('takes back a guest with no new play money, and nobody who is no guest', async () => {
    const seat = (playerId) =>
      casino.anyone.post('/demo/sessions', { tableId: 'six-deck', playerId });
    const { playerId } = ok(await seat());
    expect(ok(await seat(playerId))).toMatchObject({ playerId, balance: 100_000 });
    expect(verdict(await seat('a-real-player'))).toBe('400 invalid_request');
  });

  it('works behind a path prefix and in a frame, where the console does not', async () => {
    const { session } = await casino.operator.seat(await casino.operator.createTable());
    const proxy = createServer((asked, answer) => {
      if (!asked.url.startsWith('/games/21/')) {
        answer.setHeader('Content-Type', 'text/html');
        return answer.end(
          `<iframe src="/games/21/play#${session.token}" width=800 height=500></iframe>`,
        );
      }
      const { method, headers } = asked;
      const onward = request(casino.url + asked.url.slice(9), { method, headers }, (got) =>
        got.pipe(answer.writeHead(got.statusCode, got.headers)),
      );
      return asked.pipe(onward.on('error', () => answer.destroy()));
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    try {
      const page = await visit(`http://127.0.0.1:${proxy.address().port}/`);
      await see(page.frameLocator('iframe'), '€100.00');
    } finally {
      proxy.close().closeAllConnections();
    }
    const policyOf = async (name) =>
      (await fetch(`${casino.url}/${name}`)).headers.get('content-security-policy');
    expect(await policyOf('console')).toContain("frame-ancestors 'none'");
    expect(await policyOf('play')).toMatch(/^default-src 'none'; script-src 'self';/);
    expect(await policyOf('play')).not.toMatch(/unsafe|frame-ancestors/);
  });

  it('makes no request that would keep a watcher’s session alive', async () => {
    const at = await sit({ shuffled: 'T 9 T T', table: { mode: 'shared', seats: 1 } });

    const other = await casino.operator.seat(at.table);
    const round = ok(await other.bet(100));
    await at.says('Waiting for seat 1');
    const requests = [];
    at.page.on('request', (one) => one.headers().authorization && requests.push(one.url()));
    await other.finish(round);
    await at.says('The round is over');
    await at.press('New bet');
    expect(requests).toEqual([]);
  });

  it('shows no balance that it knows to be out of date, while the wallet gives none', async () => {
    const at = await sit({ shuffled: 'T 9 T T' });
    await at.page.route('**/stream?*', (route) => route.abort());
    await at.page.reload();
    await at.typeSeed('');
    await at.page.route(/rounds/, async (route) => {
      const json = await (await route.fetch()).json();
      await route.fulfill({ json: { ...json, balance: null } });
    });
    await at.deal();
    await at.says('Your turn');
    await at.shows('Balance', '…');
    await at.press('Stand');
    await at.shows('Balance', '€101.00');
  });

  it('marks the balance as last known while the casino’s wallet does not answer', async () => {
    const { operator, wallet, table } = await openHouse(casino);
    const at = await sit({ table, operator, session: { balance: 0 } });
    wallet.failOnce({ type: 'debit' }, 'silence', 'first');
    const mend = wallet.fail({ playerId: at.player.playerId }, 'silence');
    await at.deal();
    await at.warns('Waiting for your casino’s wallet');
    // The mark must come with the notice, and not after it.
    const footer = await at.page.waitForFunction(
      () =>
        document.querySelector('.notices').textContent.includes('Up to €1.00 is on its way') &&
        document.querySelector('footer').textContent,
    );
    expect(await footer.jsonValue()).toMatch(/^Last known balance\s*€100\.00/);
    mend();
    await at.shows(/^Balance/, '€100.00');
  });

  it('holds no stream while it is hidden, and then shows what it missed', async () => {
    const at = await sit({ shuffled: 'T 9 T T' });
    const setHidden = (isHidden) =>
      at.page.evaluate((value) => {
        Object.defineProperty(document, 'hidden', { value, configurable: true });
        document.dispatchEvent(new Event('visibilitychange'));
      }, isHidden);
    const closed = at.page.waitForEvent('requestfailed', (one) => one.url().includes('/stream'));
    await setHidden(true);
    await closed;
    await at.player.play();
    await setHidden(false);
    await at.says('You win €1.00');
    await at.shows('Balance', '€101.00');
  });

  it('keeps a typed seed, and the note of a bet in flight, through a reload', async () => {
    const at = await sit();
    await at.typeSeed('my-own');
    await at.page.route('**/stream?*', (route) => route.abort());
    await at.page.route('**/rounds', (route) => route.fetch().then(() => route.abort()));
    await at.page.reload();
    await at.deal();
    const round = await eventually(async () => (await roundsOf(at))[0]);
    expect(round.fairness.clientSeeds).toEqual(['my-own']);
    await at.page.reload();
    for (let { turn, status } = round; turn;) {
      const { step } = turn;
      await at.press(status === 'insurance' ? 'No thanks' : 'Stand');
      ({ turn, status } = await eventually(async () =>
        (await roundsOf(at)).find((now) => now.turn?.step !== step),
      ));
    }
    await at.page.locator('nav[data-fair=true]').waitFor();
  });

  it('says plainly that a link is not valid', async () => {
    await see(await visit(`${casino.url}/play#vs_wrong`), 'This link is not valid.');
  });

  it('has a sentence for every refusal that a player can meet', () => {
    const neverMet =
      /^(invalid_(request|rules|table|theme)|theme_in_use|precondition|forbidden|already_exists|not_(sealed|idle)|exclusion_binding|external_wallet|payload|unsupported|idempotency|internal)/;
    expect(
      Object.keys(REFUSALS).filter((code) => !neverMet.test(code) && !ENGLISH[`refusals.${code}`]),
    ).toEqual([]);
  });

  it.each([
    ['it', 'EUR', /^Posto 1/, 'Distribuisci', '100,00 €', 'non accetta nuove puntate'],
    ['nb-NO', 'NOK', /^Plass 1/, 'Del ut', '100,00 kr', 'stengt for nye innsatser'],
    ['en-12', 'JPY', /^Seat 1/, 'Deal', '¥10,000', 'closed to new bets'],
  ])(
    'speaks %s on a phone, refusals too',
    async (locale, currency, spot, deal, balance, closed) => {
      const at = await sit({ table: { currency }, session: { locale }, browser: PHONE });
      await see(at.page, balance);
      await button(at.page, /^MIN/).tap();
      await see(at.page.getByRole('tooltip'), '3:2');
      await button(at.page, spot).tap();
      ok(
        await casino.operator.patch(`/tables/${at.table.id}`, { status: 'closed', reason: 'test' }),
      );
      await at.warns(closed);
      expect(await at.control(deal).isDisabled()).toBe(true);
      expect(await at.page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    },
  );

  it('obeys and remembers each setting', async () => {
    const countSounds = (page) =>
      page.addInitScript(() => {
        const { start } = OscillatorNode.prototype;
        window.notes = [];
        OscillatorNode.prototype.start = function (when) {
          window.notes.push(this.frequency.value);
          start.call(this, when);
        };
      });
    const at = await sit({ browser: { prepare: countSounds } });
    const { page } = at;
    const set = (name, on) =>
      at.inPanel('Settings', (panel) => panel.getByLabel(name).setChecked(on));
    const heard = () => page.evaluate(() => window.notes.splice(0));
    const chipSounds = async () => {
      await heard();
      await at.spot(1).click();
      return (await heard()).some((hertz) => hertz > 2000);
    };
    const beat = () =>
      page.locator('.felt').evaluate((felt) => parseInt(felt.style.getPropertyValue('--beat')));

    expect(await chipSounds()).toBe(true);
    await set('Sound effects', false);
    expect(await chipSounds()).toBe(false);
    await set('Background music', true);
    await eventually(async () => (await heard()).length > 0);
    await set('Sound effects', true);
    await set('All sound', false);
    const normal = await beat();
    await set('Slow', true);

    await page.reload();
    await at.spot(1).click();
    expect(await heard()).toEqual([]);
    expect(await beat()).toBeGreaterThan(normal);
    await set('All sound', true);
    await eventually(async () => (await heard()).length > 0);
  });

  it('offers only the settings of its table, and the paytable on hover', async () => {
    const at = await sit({ table: { gameId: 'spade-bonus', settings: ['music'] } });
    await button(at.page, /^MIN/).hover();
    await see(at.page.getByRole('tooltip'), '10:1');
    expect(
      await at.inPanel('Settings', (panel) => panel.locator('label').allTextContents()),
    ).toEqual(['Background music']);
    ok(await casino.operator.patch(`/tables/${at.table.id}`, { settings: [], reason: 'test' }));
    await at.page.reload();
    await button(at.page, 'Help').waitFor();
    expect(await button(at.page, 'Settings').count()).toBe(0);
  });
});
