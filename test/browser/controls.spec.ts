import { setTimeout as sleep } from 'node:timers/promises';
import { useCasino } from '../support/casino';
import { eventually, ok } from '../support/client';
import { describeInBrowser, useBrowser } from './browser';
import { chooseShoe, decisionsOf, roundsOf, seating } from './table';

describeInBrowser('the controls of /play', () => {
  const casino = useCasino({ isSandbox: true });
  const sit = seating(casino, useBrowser());
  const onSeats = (count) => ({ bets: Array.from({ length: count }, () => ({ amount: 100 })) });

  /** Taps one place on the screen, as a finger that does not look. */
  async function tapping(at, name, options) {
    await at.control(name).click({ trial: true, ...options });
    const { x, y, width, height } = await at.control(name).boundingBox();
    await at.page.mouse.move(x + width / 2, y + height / 3);
    let clickCount = 0;
    return async () => {
      await at.page.mouse.down({ clickCount: ++clickCount });
      await at.page.mouse.up({ clickCount });
      await sleep(400);
    };
  }

  it('stands six hands for six clicks, and stakes nothing for those that follow', async () => {
    const at = await sit({ scenario: 'win' });
    const { turn, seats } = ok(await at.player.bet(onSeats(6)));
    expect([turn.seat, seats.filter(({ hands }) => hands[0].total < 21).length]).toEqual([1, 6]);
    const tap = await tapping(at, 'Stand');
    for (let seat = 1; seat <= 6; seat++) {
      await at.hand(`Seat ${seat}`).and(at.page.locator('[aria-current=true]')).waitFor();
      await tap();
    }
    await at.control('Rebet').waitFor();
    for (let more = 0; more < 4; more++) await tap();
    expect(await decisionsOf(at)).toEqual(Array(6).fill('stand'));
    expect(await roundsOf(at)).toHaveLength(1);
  });

  it('deals for a Rebet that is tapped from the start, but not for taps that began on Double', async () => {
    const at = await sit({ scenario: 'double' });
    await at.deal();
    const tap = await tapping(at, 'Double');
    while ((await at.control('Rebet').count()) === 0) await tap();
    for (let more = 0; more < 3; more++) await tap();
    expect(await roundsOf(at)).toHaveLength(1);

    await chooseShoe(at.player, { scenario: 'win' });
    await at.press('Rebet', 'Stand');
    await chooseShoe(at.player, { scenario: 'double' });
    await at.control('Rebet').waitFor();
    const tapOnRebet = await tapping(at, 'Rebet', { force: true });
    for (let taps = 0; taps < 4; taps++) await tapOnRebet();
    expect(await roundsOf(at)).toHaveLength(3);
    expect(await decisionsOf(at)).toEqual([]);
  });

  it('stakes once for steady taps on a phone, though the bet is slow and Split takes the place', async () => {
    const at = await sit({ scenario: 'win', browser: { viewport: { width: 360, height: 600 } } });
    await at.player.play();
    await chooseShoe(at.player, { cards: '5S 6D 5H 2C 2D' });
    await at.page.route('**/rounds', (route) => sleep(900).then(() => route.continue()));
    await at.control('Rebet ×2').click({ trial: true });
    const { x, y, width, height } = await at.control('Rebet ×2').boundingBox();
    const split = at.page.locator('[data-control=split]:has(small)');
    for (let onSplit = 0; onSplit < 3; onSplit += await split.count()) {
      await at.page.mouse.click(x + width / 2, y + height / 2);
      await sleep(650);
    }
    expect((await split.boundingBox()).x).toBe(x);
    expect(await decisionsOf(at)).toEqual([]);
    await at.press('Double', 'New bet');
    await at.offers('double_chips', 'rebet', 'rebet_double');
    await at.page.keyboard.press('t');
    await eventually(async () => (await roundsOf(at)).length === 3);
    const [third, second] = await roundsOf(at);
    expect(third.staked).toBe(second.staked);
  });

  it('chooses no chip for a double click on New bet', async () => {
    const at = await sit({ scenario: 'win', browser: { viewport: { width: 1280, height: 720 } } });
    await at.player.play();
    await at.control('New bet').dblclick({ delay: 50 });
    expect(await at.page.getByRole('radio', { checked: true }).getAttribute('aria-label')).toBe(
      '€1',
    );
  });

  it('puts no stake where No thanks was, and takes no press of one that has only just come', async () => {
    const at = await sit({ cards: '5S AD 6H' });
    await at.deal();
    // In the page, where a busy machine cannot make the press late.
    await at.page.evaluate(() =>
      new MutationObserver(() =>
        document.querySelector('[data-control=double]:has(small)')?.click(),
      ).observe(document.querySelector('.controls'), { childList: true, subtree: true }),
    );
    await at.page.route('**/actions', (route) => sleep(400).then(() => route.continue()));
    const before = await at.control('No thanks').boundingBox();
    await at.press('No thanks');
    await at.offers('hit', 'stand', 'double');
    expect((await at.control('Stand').boundingBox()).x).toBe(before.x);
    expect(await decisionsOf(at)).toEqual(['decline']);
  });

  it.each([
    ['Insure all €1.50', 'insure'],
    ['No to all', 'decline'],
  ])('answers an ace for three seats with %s', async (name, action) => {
    const at = await sit({ scenario: 'insurance_lost' });
    ok(await at.player.bet(onSeats(3)));
    await at.says('Seat 1: the dealer shows an ace');
    await at.press(name);
    await at.says('Your turn');
    expect(await decisionsOf(at)).toEqual([action, action, action]);
  });

  it('undoes, doubles and clears chips, and plays by shortcuts', async () => {
    const at = await sit({ cards: 'TS 9D 2H 2C', table: { maxBet: 300 } });
    const keyed = async (key, bet) => {
      await at.page.keyboard.press(key);
      await at.shows('Bet', bet);
    };
    await keyed('3', '€1.00');
    await keyed('5', '€2.00');
    await at.press('×2');
    await at.shows('Bet', '€4.00');
    await keyed('x', '€4.00');
    await at.warns('The largest bet on a seat is €3.');
    await at.press('Clear');
    await at.shows('Bet', '€0.00');
    await at.press('Undo');
    await at.shows('Bet', '€4.00');
    await keyed('z', '€2.00');
    await keyed('z', '€1.00');
    await at.inPanel('Fairness', (panel) =>
      panel.getByRole('button', { name: 'Close' }).press('c'),
    );
    await keyed('b', '€1.00');
    for (const key of ['h', 's']) {
      await at.offers('hit', 'stand', ...(key === 'h' ? ['double'] : []));
      await sleep(400);
      await at.page.keyboard.press(key);
      await sleep(400);
    }
    await at.offers('new_bet', 'rebet', 'rebet_double');
    expect(await decisionsOf(at)).toEqual(['hit', 'stand']);
    await at.page.keyboard.press('r');
    await eventually(async () => (await roundsOf(at)).length === 2);
  });
});
