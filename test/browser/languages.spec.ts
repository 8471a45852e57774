import { ENGLISH } from '../../src/text/english';
import { useCasino } from '../support/casino';
import { ok } from '../support/client';
import { button, describeInBrowser, see, useBrowser } from './browser';
import { confirm, download, panel, signingIn, turnTo } from './console';
import { seating } from './table';

describeInBrowser('languages', () => {
  const casino = useCasino({ VENTUNO_DEMO: 'true' });
  const visit = useBrowser();
  const sit = seating(casino, visit);
  const signIn = signingIn(casino, visit);
  const upload = async (locale, sentences) =>
    ok(await casino.operator.send('put', `/languages/${locale}`, { sentences }));
  const languageOf = (page) =>
    page.evaluate(() => `${document.documentElement.lang} ${document.dir}`);

  it('shows an operator’s sentences over their fallbacks, also on a link whose session has ended', async () => {
    await upload('de-AT', { placeBets: '<b>Servus</b>', 'refusals.session_expired': 'Baba' });
    await upload('de', { placeBets: 'Setz', balance: 'Konto' });
    const at = await sit({ session: { locale: 'de-AT' } });
    await at.says('<b>Servus</b>');
    await at.shows('Konto', '€ 100,00');
    await see(at.page, 'Spielzeit');
    expect(await languageOf(at.page)).toBe('de-AT ltr');
    const loaded = await at.page.evaluate(() =>
      performance.getEntriesByType('resource').map(({ name }) => name),
    );
    expect(loaded.flatMap((url) => /assets\/(\w\w)-/.exec(url)?.[1] ?? [])).toEqual(['de']);

    // The table goes on with what it can load.
    await at.page.route('**/branding', (route) => route.abort());
    await at.page.reload();
    await at.says('Chip wählen');
    await at.page.route('**/assets/de-*', (route) => route.abort());
    await at.page.reload();
    await at.says('Choose a chip');

    ok(await at.player.send('delete', '/sessions/current'));
    await see(await visit(`${casino.url}/play#${at.player.session.token}`), 'Baba');
  });

  it('mirrors the page for a right-to-left language, but not the felt', async () => {
    await upload('he', { placeBets: 'בחרו ז׳יטון' });
    const viewport = { width: 360, height: 700 };
    const at = await sit({ session: { locale: 'he-IL' }, browser: { viewport } });
    await at.says('בחרו ז׳יטון');
    expect(await languageOf(at.page)).toBe('he rtl');
    const directionIn = (selector) =>
      at.page.locator(selector).evaluate((element) => getComputedStyle(element).direction);
    expect([await directionIn('footer'), await directionIn('.felt')]).toEqual(['rtl', 'ltr']);
    expect(await at.page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });

  it('remembers the language of the demo’s lobby', async () => {
    const page = await visit(`${casino.url}/play`, { locale: 'de-CH' });
    await page.getByLabel('Sprache').selectOption('es');
    await see(page, 'Elige una mesa');
    await page.reload();
    await button(page, /una baraja/).click();
    await button(page, 'Dejar la mesa').waitFor();
    await page.goBack();
    await see(page, 'Elige una mesa');
  });

  it('stays in the lobby if the session’s language arrives as the player goes back', async () => {
    // The page is kept from reloading until the late reply has been handled.
    const prepare = (page) =>
      page.addInitScript(() =>
        addEventListener('popstate', (event) => event.stopImmediatePropagation()),
      );
    const page = await visit(`${casino.url}/play`, { prepare });
    let hold;
    const held = new Promise((resolve) => (hold = resolve));
    await page.route('**/branding', (route) => hold(route));
    await button(page, /Single Deck/).click();
    const route = await held;
    await page.goBack();
    const translations = [{ locale: 'en', sentences: { balance: 'Late reply' } }];
    await route.fulfill({ json: { locale: 'en', lobbyUrl: null, translations } });
    await see(page, 'Late reply');
    await page.reload();
    await see(page, 'Choose a table');
  });

  it('lets the console translate the English source, with a preview', async () => {
    const page = await signIn(casino.operator, '#languages');
    const source = JSON.parse(await download(page, 'English source'));
    expect(source).toEqual(ENGLISH);
    await page.getByLabel('Tag of a new language').fill('PL');
    await button(page, 'Add').click();

    const choose = (buffer) =>
      page
        .getByLabel('Upload a file')
        .setInputFiles({ name: 'pl.json', mimeType: 'application/json', buffer });
    await choose(Buffer.from('{"youWon": "Wygrywasz {kwota}"}'));
    await see(page, 'youWon uses {kwota}, but the English sentence has {amount}');
    const text = JSON.stringify({ ...source, yourTurn: 'Twój ruch' }, null, 2);
    await choose(Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'));
    await see(panel(page, 'Preview'), 'Twój ruch');

    await page.getByLabel('Search').fill('lobby.decks');
    await see(page, 'also has these plural forms: few, many');
    const field = page.getByRole('textbox', { name: 'lobby.decks', exact: true });
    await field.fill('{decks, plural, one {# talia}');
    await see(page, 'Before you save, mend lobby.decks');
    await field.fill('{decks, plural, one {# talia} few {# talie} many {# talii} other {# talii}}');
    await see(page, '2 talie');
    await confirm(page, /^Save/, 'A new market');
    await see(page, 'The language pl is saved');
    expect(await casino.operator.read('/languages/pl')).toMatchObject({
      sentences: { yourTurn: 'Twój ruch' },
      missingKeys: [],
    });

    await turnTo(page, 'Languages');
    await confirm(page.getByRole('row', { name: /Polish/ }), 'Delete', 'No licence');
    await see(page, 'Your sentences in pl are deleted');
    await turnTo(page, 'Changes');
    await see(page, /changed the language pl: \w+ is removed/);
  });
});
