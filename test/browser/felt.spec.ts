import { useCasino } from '../support/casino';
import { ok } from '../support/client';
import { describeInBrowser, painted, see, useBrowser } from './browser';
import { seating, seedFor, splitOrStand } from './table';

const SEATS = [1, 2, 3, 4, 5, 6, 7];
const CHIPS = [1, 2, 5, 10, 15, 20, 25, 30, 40, 50, 75, 100].map((euros) => 100 * euros);
const SIZES = [
  { width: 1280, height: 720 },
  { width: 390, height: 720 },
  { width: 667, height: 320 },
];

/** Runs in the page. Gives each rank, total and stake that is small, off the screen, or under something. */
function unreadable() {
  const style = document.querySelector('.seats').style;
  style.pointerEvents = 'auto';
  const faults = [
    ...document.querySelectorAll('.seats .card, .seats .total, .seats .amount'),
  ].flatMap((part) => {
    const text = part.querySelector('text') ?? part;
    const { x, y, width, height } = text.getBoundingClientRect();
    const size = parseFloat(getComputedStyle(text).fontSize) * (text.getScreenCTM?.().a ?? 1);
    const isOnTop = [0.2, 0.8].every((across) =>
      part.contains(document.elementFromPoint(x + across * width, y + height / 2)),
    );
    return size >= 11 && isOnTop ? [] : `${part.className} ${text.textContent}, ${size}px`;
  });
  style.pointerEvents = '';
  return faults;
}

const noteJourneys = (page) =>
  page.addInitScript(() => {
    const { animate } = Element.prototype;
    window.journeys = [];
    Element.prototype.animate = function (frames, timing) {
      const [from, to] = frames.transform;
      const isUp = /, -/.test(from === 'none' ? to : from);
      if (this.matches('.chip-stack'))
        window.journeys.push(`${from === 'none' ? 'to' : 'from'} ${isUp ? 'dealer' : 'player'}`);
      return animate.call(this, frames, timing);
    };
    addEventListener(
      'animationstart',
      ({ animationName }) =>
        /peek|flourish/.test(animationName) && window.journeys.push(animationName),
    );
  });

describeInBrowser('the felt of /play', () => {
  const casino = useCasino({ isSandbox: true });
  const sit = seating(casino, useBrowser());
  const moving = { reducedMotion: 'no-preference', prepare: noteJourneys };
  const journeysAt = ({ page }) => page.evaluate(() => window.journeys);

  it('keeps Deal in view, the hand in play large and every figure readable, at three sizes', async () => {
    ok(
      await casino.operator.post('/games', {
        id: 'four',
        name: 'Four',
        rules: { maxHands: 4, splitBy: 'value' },
      }),
    );
    const table = await casino.operator.createTable({ gameId: 'four', chips: CHIPS });
    const isFull = ({ seats }) =>
      seats[5].hands.length === 4 && seats.flatMap(({ hands }) => hands).length > 11;
    casino.plant(seedFor(table, SEATS, isFull));
    const at = await sit({ table });
    const atEachSize = async (check) => {
      for (const size of SIZES) {
        await at.page.setViewportSize(size);
        await painted(at.page);
        await check(size);
      }
    };

    await at.spot(1).click();
    await atEachSize(async ({ width, height }) => {
      const [deal, footer] = [
        await at.control('Deal').boundingBox(),
        await at.page.locator('footer').boundingBox(),
      ];
      expect(deal.x + deal.width).toBeLessThanOrEqual(width);
      expect(deal.y + deal.height).toBeLessThanOrEqual(Math.min(height, footer.y + 1));
    });

    let round = ok(await at.player.bet({ bets: SEATS.map((seat) => ({ seat, amount: 250 })) }));
    while (round.seats[5].hands.length < 4)
      round = ok(await at.player.act(round, splitOrStand(round.turn)));
    await at.page.reload();
    await at.says('Your turn');
    await atEachSize(async () => {
      expect(await at.page.evaluate(unreadable)).toEqual([]);
      const widths = await at.page
        .locator('[aria-current=true] .card')
        .evaluateAll((all) => all.map((card) => card.offsetWidth));
      expect(Math.max(...widths)).toBeGreaterThanOrEqual(55);
    });
    await at.player.finish(round, splitOrStand);
    await at.control('New bet').waitFor();
    await atEachSize(async () => expect(await at.page.evaluate(unreadable)).toEqual([]));
  });

  it('slides a stack for each stake, takes the lost and pays the won, and celebrates no net loss', async () => {
    // The doubled hand loses with 13, and the other hand wins with 18.
    const at = await sit({ cards: '8S 7D 8H 3D TD 2C KC', browser: moving });
    await at.deal();
    await at.press('Split', 'Double', 'Stand');
    await at.says('You lose €1.00');
    expect(await journeysAt(at)).toEqual([
      ...Array(3).fill('from player'),
      'to dealer',
      'to dealer',
      'from dealer',
    ]);
    expect(await at.page.locator('.won').count()).toBe(0);
  });

  it('has the dealer peek, and gives a blackjack its moment', async () => {
    const at = await sit({
      cards: 'AH TD KS 9C',
      table: { gameId: 'single-deck' },
      browser: moving,
    });
    await at.deal();
    await at.says('You win €1.50');
    // An animation starts some frames after the words appear.
    await at.page.waitForFunction(() => window.journeys.includes('flourish'));
    expect(await journeysAt(at)).toEqual(['from player', 'peek', 'from dealer', 'flourish']);
  });

  it('prints and pays the bonus, and moves nothing for a player who wants no motion', async () => {
    const at = await sit({
      scenario: 'spade_blackjack',
      table: { gameId: 'spade-bonus' },
      browser: { prepare: noteJourneys },
    });
    await see(at.page.locator('.printing'), 'Ace and jack of spades pays 10:1');
    await at.deal();
    await at.says('You win €10.00');
    expect(await at.page.locator('.flourish').textContent()).toBe('Spade blackjack 10:1');
    expect(await journeysAt(at)).toEqual([]);
  });
});
