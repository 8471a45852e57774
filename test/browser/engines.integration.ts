import { setTimeout as sleep } from 'node:timers/promises';
import { useCasino } from '../support/casino';
import { eventually } from '../support/client';
import { euros } from './table';
import { openFirefox, openWebKit } from './webdriver';

const casino = useCasino();

it.each([
  ['Firefox', openFirefox],
  ['WebKit', openWebKit],
])('plays a round in %s, which checks it', async (_name, open) => {
  const player = await casino.operator.seat(await casino.operator.createTable());
  const browser = await open();
  try {
    const boxOf = (selector) =>
      browser.evaluate(`document.querySelector('${selector}')?.getBoundingClientRect().toJSON()`);
    const press = async (selector) => {
      const box = await boxOf(selector);
      if (box) await browser.click({ x: box.x + box.width / 2, y: box.y + box.height / 2 });
      return box;
    };
    const ready = (control) => `[data-control=${control}][aria-disabled=false]`;
    await browser.goto(player.session.launchUrl);
    await eventually(() => press('[data-arranged] button.spot'));
    await eventually(() => press(ready('deal')));
    await eventually(async () => {
      await sleep(500);
      if (!(await press(ready('decline')))) await press(ready('stand'));
      return boxOf(ready('rebet'));
    }, 60);

    const { items } = await player.read('/rounds');
    expect(items).toMatchObject([{ status: 'settled', staked: 100 }]);
    const [{ balance, dealer, seats }] = items;
    expect(await browser.evaluate(`document.querySelector('footer dd').textContent`)).toBe(
      euros(balance),
    );
    const widths = await browser.evaluate(
      `[...document.querySelectorAll('.card')].map((card) => card.offsetWidth)`,
    );
    expect(widths.filter((width) => width >= 40)).toHaveLength(
      dealer.cards.length + seats[0].hands[0].cards.length,
    );
    expect(await boxOf('nav[data-fair=true]')).toBeTruthy();
  } finally {
    await browser.close();
  }
});
