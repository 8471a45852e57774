import { USUAL_SIDE_BETS } from '../../src/game/engine/side-bets';
import { useCasino } from '../support/casino';
import { ok } from '../support/client';
import { describeInBrowser, painted, useBrowser } from './browser';
import { findCovered, findOnCircles, findSmall } from './layout';
import { seating, splitOrStand } from './table';

const SEATS = [1, 2, 3, 4, 5, 6, 7];
const LANDSCAPE = { width: 667, height: 320 };
const SIZES = [{ width: 1280, height: 720 }, { width: 360, height: 600 }, LANDSCAPE];
const sideBets = USUAL_SIDE_BETS.map(({ kind }) => ({ kind, amount: 200 }));
const bets = SEATS.map((seat) => ({ seat, amount: 250, sideBets }));
/** Seat 1 splits to four hands, and seats 2, 3 and 6 to two. The dealer stands on 18. */
const FULLEST =
  '8S 8D TS 9S AH 7S 5S  9D  8H 8C KS 9H KH 7S 4D  9C  8S 8D TD JC 9C 2C  QS 3H  AC 6H  4C TC  5D';

describeInBrowser('the layout of /play', () => {
  const casino = useCasino({ isSandbox: true });
  const sit = seating(casino, useBrowser());
  const table = { gameId: 'full', minSideBet: 100, maxSideBet: 500 };

  beforeAll(async () => {
    const rules = { decks: 8, maxHands: 4, splitBy: 'value', holeCard: 'peek', surrender: true };
    ok(await casino.operator.post('/games', { id: 'full', rules, sideBets: USUAL_SIDE_BETS }));
  });

  async function resize({ page }, size) {
    await page.setViewportSize(size);
    await painted(page);
  }

  /** Gives what cannot be read or pressed, at any of the sizes. */
  async function faultsAt(at, moment) {
    const faults = [];
    for (const size of SIZES) {
      await resize(at, size);
      const found = [
        ...(await at.page.evaluate(findCovered)),
        ...(await at.page.evaluate(findSmall, size === LANDSCAPE ? 'body' : '.boxes .hand')),
      ];
      faults.push(...found.map((fault) => `${moment}, ${size.width} wide: ${fault}`));
    }
    return faults;
  }

  const control = ({ page }, id) => page.locator(`[data-control=${id}][aria-disabled=false]`);

  it.each(['en', 'de'])(
    'shows all of one hand, and of the fullest table, in %s',
    async (locale) => {
      const session = { locale, balance: 100_000 };
      const at = await sit({ cards: 'KS 7D KH TC', table, session });
      const faults = await faultsAt(at, 'empty');
      faults.push(...(await at.page.evaluate(findOnCircles)));
      await at.page
        .locator('button.spot, button.side-spot')
        .evaluateAll((all) => all.forEach((spot) => spot.click()));
      faults.push(...(await faultsAt(at, 'chips')));

      const single = ok(await at.player.bet({ bets: [bets[3]] }));
      await control(at, 'stand').click({ trial: true });
      faults.push(...(await faultsAt(at, 'one hand')));
      await at.player.finish(single, () => 'stand');
      await control(at, 'new_bet').click();
      faults.push(...(await faultsAt(at, 'next bet')));

      ok(await at.player.post('/sandbox/next-shoe', { cards: FULLEST.split(/ +/) }));
      let round = ok(await at.player.bet({ bets }));
      while (round.turn.seat < 7)
        round = ok(
          await at.player.act(round, round.turn.seat === 4 ? 'stand' : splitOrStand(round.turn)),
        );
      expect(round.seats.map(({ hands }) => hands.length)).toEqual([4, 2, 2, 1, 1, 2, 1]);
      await at.page.reload();
      await control(at, 'double').waitFor();
      faults.push(...(await faultsAt(at, 'in play')));
      ok(await at.player.act(round, 'double'));
      await at.page.reload();
      await control(at, 'new_bet').waitFor();
      faults.push(...(await faultsAt(at, 'result')));
      for (const opener of await at.page.locator('nav button:not(:last-child)').all()) {
        await opener.click();
        const dialog = at.page.getByRole('dialog');
        await dialog.locator('.dialog-body :is(button, input, summary, h3)').first().waitFor();
        faults.push(...(await at.page.evaluate(findSmall, 'dialog')));
        await at.page.keyboard.press('Escape');
        await dialog.waitFor({ state: 'hidden' });
      }
      expect(faults).toEqual([]);
    },
    60_000,
  );

  it.each(['en', 'de'])('keeps the circles clear under a notice, in %s', async (locale) => {
    const session = { locale, balance: 0 };
    const at = await sit({ table, session, browser: { viewport: LANDSCAPE } });
    await at.page.locator('.notices p').waitFor();
    await painted(at.page);
    expect(await at.page.evaluate(findOnCircles)).toEqual([]);
  });

  it('scrolls to the hand in play when even the smallest cards do not fit', async () => {
    const tens = Array.from(
      { length: 64 },
      (_, index) => 'TJQK'[index % 4] + 'SHDC'[(index >> 2) % 4],
    );
    const at = await sit({
      cards: tens.join(' '),
      table,
      session: { balance: 100_000 },
      browser: { viewport: LANDSCAPE },
    });
    let round = ok(await at.player.bet({ bets }));
    while (round.seats[6].hands.length < 4)
      round = ok(await at.player.act(round, splitOrStand(round.turn)));
    await at.page.reload();
    await control(at, 'stand').waitFor();
    await painted(at.page);
    const [area, hand] = await Promise.all(
      ['.seats', '.seats [aria-current=true]'].map((part) => at.page.locator(part).boundingBox()),
    );
    expect(hand.y).toBeGreaterThanOrEqual(area.y);
    expect(hand.y + hand.height).toBeLessThanOrEqual(area.y + area.height);
    await at.page.locator('.seats').hover();
    await at.page.mouse.wheel(0, -1000);
    await at.page.waitForFunction(() => document.querySelector('.seats').scrollTop === 0);
    expect((await at.hand('Seat 1, hand 1').boundingBox()).y).toBeGreaterThanOrEqual(area.y);
  });
});
