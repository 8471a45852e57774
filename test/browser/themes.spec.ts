import { colord, extend } from 'colord';
import a11y from 'colord/plugins/a11y';
import { useCasino } from '../support/casino';
import { eventually, ok } from '../support/client';
import { png } from '../support/images';
import { button, describeInBrowser, see, useBrowser } from './browser';
import { confirm, panel, signingIn, turnTo } from './console';
import { seating } from './table';

const styleOf = (locator, property) =>
  locator.evaluate((element, name) => getComputedStyle(element)[name], property);
const widthOf = (image) =>
  image.evaluate((element) => element.decode().then(() => element.naturalWidth));

/** Notes whether the page ever shows the built-in brand. */
const watchForBrand = (page) =>
  page.addInitScript(() =>
    new MutationObserver(() => {
      window.sawBrand ||= /ventuno/i.test(document.title + (document.body?.innerText ?? ''));
    }).observe(document, { subtree: true, childList: true, characterData: true }),
  );

extend([a11y]);

/** Each text in view that has too little contrast with the nearest solid colour behind it. */
async function findFaint(page) {
  const texts = await page.evaluate(() => {
    const brush = new OffscreenCanvas(1, 1).getContext('2d');
    const toRgba = (colour) => {
      brush.reset();
      brush.fillStyle = colour;
      brush.fillRect(0, 0, 1, 1);
      const [r, g, b, alpha] = brush.getImageData(0, 0, 1, 1).data;
      return { r, g, b, a: alpha / 255 };
    };
    const behind = (element) => {
      const style = getComputedStyle(
        element.matches('.felt') ? element.querySelector('.cloth') : element,
      );
      const fill = element.matches('.felt') ? null : /rgb\(.*?\)/.exec(style.backgroundImage);
      const colour = toRgba(fill?.[0] ?? style.backgroundColor);
      return colour.a > 0.6 ? colour : behind(element.parentElement);
    };
    return [...document.body.querySelectorAll(':not(svg *, noscript, .unseen, .unseen *)')]
      .filter((element) =>
        element.checkVisibility({ opacityProperty: true, visibilityProperty: true }),
      )
      .filter(({ childNodes }) => [...childNodes].some(({ data }) => data?.trim()))
      .map((element) => [
        element.outerHTML,
        toRgba(getComputedStyle(element).color),
        behind(element),
      ]);
  });
  expect(texts.length).toBeGreaterThan(10);
  return texts.flatMap(([html, text, background]) =>
    colord(text).contrast(background) < 4.5 ? [html] : [],
  );
}

describeInBrowser('themes', () => {
  const casino = useCasino({ isSandbox: true });
  const visit = useBrowser();

  it('brands the table from its first picture to its last screen', async () => {
    const { operator } = casino;
    const theme = {
      name: '<b>Aurora</b>',
      cardBack: png(50, 70).toString('base64'),
      colours: { background: '#ffffff', accent: '#b0124f', felt: '#27306e', feltText: '#ffffff' },
      helpUrl: 'https://casino.example/help',
      responsibleGamblingUrl: 'https://casino.example/safer',
    };
    const { cardBack } = ok(await operator.send('put', '/themes/aurora', theme));
    const at = await seating(
      casino,
      visit,
    )({
      scenario: 'win',
      session: { themeId: 'aurora' },
      browser: { prepare: watchForBrand },
    });
    const { page } = at;
    await see(page.locator('header'), theme.name);
    expect(await page.title()).toBe(theme.name);
    expect(await styleOf(page.locator('body'), 'backgroundColor')).toBe('rgb(255, 255, 255)');
    expect(await styleOf(page.locator('.cloth'), 'backgroundColor')).toBe('rgb(39, 48, 110)');
    expect(await styleOf(page.locator('.printing'), 'fill')).toBe('rgb(255, 255, 255)');
    expect(await styleOf(page.locator('.shoe .card-back'), 'backgroundImage')).toContain(
      new URL(cardBack).pathname,
    );
    const hrefOf = (within, name) => within.getByRole('link', { name }).getAttribute('href');
    expect(await hrefOf(page, 'Responsible gambling')).toBe(theme.responsibleGamblingUrl);
    expect(await at.inPanel('Help', (help) => hrefOf(help, 'Customer support'))).toBe(
      theme.helpUrl,
    );

    expect(await at.inPanel('Help', () => findFaint(page))).toEqual([]);
    await button(page, /^MIN/).hover();
    expect(await findFaint(page)).toEqual([]);

    const logo = png(120, 30).toString('base64');
    ok(await operator.send('put', '/themes/aurora', { ...theme, logo }));
    await at.deal();
    expect(await widthOf(page.getByRole('img', { name: theme.name }))).toBe(120);
    await at.says('Your turn');
    expect(await findFaint(page)).toEqual([]);
    await at.press('Stand');
    await at.says('You win');
    await page.setViewportSize({ width: 667, height: 320 });
    expect(await findFaint(page)).toEqual([]);
    expect(await page.evaluate('sawBrand')).toBe(false);

    ok(await operator.send('delete', `/sessions/${at.player.session.id}`));
    // The tab then remembers nothing of the session.
    await page.goto('about:blank');
    await page.goto(at.player.session.launchUrl);
    await see(page, 'session has ended');
    await page.getByRole('img', { name: theme.name }).waitFor();
    await page.locator(`a[href="${theme.responsibleGamblingUrl}"]`).waitFor();
    expect(await page.evaluate('sawBrand')).toBe(false);
  });

  it('edits a theme in the console with a live preview, and gives it to a table', async () => {
    const operator = await casino.newOperator();
    const table = await operator.createTable();
    const page = await signingIn(casino, visit)(operator, '#themes');
    await page.getByLabel('Id of a new theme').fill('borealis');
    await button(page, 'Create').click();
    const preview = panel(page, 'Preview');
    await page.getByLabel('Name', { exact: true }).fill('<i>Borealis</i>');
    await see(preview, '<i>Borealis</i>');

    await page.getByLabel('Accent in hex').fill('#202080');
    await see(page, /Accent #202080 on background #0b0f0e has a contrast of 1\.\d+:1/);
    await page.getByLabel('Accent in hex').fill('#5fe3d0');
    await eventually(
      async () => (await styleOf(preview.locator('.brand'), 'color')) === 'rgb(95, 227, 208)',
    );

    const choose = (buffer) =>
      page.getByLabel('Logo').setInputFiles({ name: 'logo.png', mimeType: 'image/png', buffer });
    await choose(Buffer.from('Not a picture'));
    await see(page, 'This file is not a PNG');
    await choose(png(90, 30));
    expect(await widthOf(preview.locator('img'))).toBe(90);
    await confirm(page, 'Save', 'A new brand');
    await see(page, 'The theme borealis is saved.');
    expect(await operator.read('/themes/borealis')).toEqual({
      id: 'borealis',
      name: '<i>Borealis</i>',
      logo: expect.stringContaining('/theme-images/'),
      colours: { accent: '#5fe3d0' },
    });

    await turnTo(page, 'Tables');
    await button(page, 'Choose theme').click();
    await page.getByRole('dialog').getByRole('combobox').selectOption('borealis');
    await page.getByLabel('Reason').fill('A new brand');
    await button(page, 'Confirm').click();
    await see(page, `The table ${table.id} has the theme borealis.`);
    await turnTo(page, 'Changes');
    await see(page, 'created the theme borealis');
  });
});
