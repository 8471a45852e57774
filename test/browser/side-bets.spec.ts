import { USUAL_SIDE_BETS } from '../../src/game/engine/side-bets';
import { useCasino } from '../support/casino';
import { eventually, ok } from '../support/client';
import { button, describeInBrowser, painted, see, useBrowser } from './browser';
import { panel, signingIn, turnTo } from './console';
import { roundsOf, seating } from './table';

/** Runs in the page. Gives each side bet that is off the screen, or under something. */
function hidden() {
  document.querySelector('.seats').style.pointerEvents = 'auto';
  return [...document.querySelectorAll('.side-bet b, .side-spot b')].flatMap((part) => {
    const { x, y, width, height } = part.getBoundingClientRect();
    const isOnTop = part.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    return isOnTop ? [] : part.parentElement.ariaLabel;
  });
}

describeInBrowser('side bets in a browser', () => {
  const casino = useCasino({ isSandbox: true });
  const visit = useBrowser();
  const sit = seating(casino, visit);
  const table = { gameId: 'sides', minSideBet: 200, maxSideBet: 400 };
  const sideSpot = ({ page }, name, seat = 1) =>
    button(page, new RegExp(`^Seat ${seat}, ${name}:`));

  beforeAll(async () =>
    ok(await casino.operator.post('/games', { id: 'sides', sideBets: USUAL_SIDE_BETS })),
  );

  it('are laid within their limits, shown at the deal, paid at the end, and bet again', async () => {
    const at = await sit({ shuffled: 'KS 7 KH T', table });
    await sideSpot(at, 'Pair').click();
    await at.warns('Put a chip on the seat first.');
    await at.spot(1).click();
    await sideSpot(at, 'Pair').click();
    await sideSpot(at, 'Pair').locator('.chip').waitFor();
    await at.warns('A side bet is from €2 to €4.');
    await at.press('×2', 'Deal');
    await at.page.getByRole('img', { name: 'Pair €2.00, Mixed, €12.00' }).waitFor();
    await at.shows('Balance', '€96.00');
    await at.press('Stand');
    await at.shows('Balance', '€114.00');
    await at.inPanel('Fairness', async (dialog) => {
      await see(dialog, 'Every payout follows the rules');
      expect(await dialog.getByText('failed').count()).toBe(0);
    });

    await at.press('Rebet');
    await eventually(async () => (await roundsOf(at)).length === 2);
    expect((await roundsOf(at))[0].seats).toMatchObject([
      { bet: 200, sideBets: [{ kind: 'pair', stake: 200 }] },
    ]);
  });

  it('have their odds and returns in the help, and go with the seat’s bet', async () => {
    const at = await sit({ table, session: { maxBet: 450 } });
    await at.inPanel('Help', async (dialog) => {
      await see(dialog, 'The side bet Poker returns 95.38% in the long run.');
      await see(dialog.locator('.paytable div', { hasText: 'Suited trips' }), '100:1');
    });
    await at.spot(1).click();
    await at.chooseChip('€5');
    await sideSpot(at, 'Poker').click();
    await at.warns('may come to at most €4.50');
    await at.chooseChip('€1');
    await sideSpot(at, 'Poker').click();
    await at.chooseChip('Remove bet');
    await at.spot(1).click();
    await at.spot(1).click();
    await button(at.page, 'Seat 1, Poker: Bet €0.00').waitFor();
  });

  it.each([
    { width: 1280, height: 720 },
    { width: 390, height: 720 },
    { width: 667, height: 320 },
  ])('can be read on all seven seats at %j', async (viewport) => {
    const at = await sit({ scenario: 'poker_top_prize', table, browser: { viewport } });
    const seats = [1, 2, 3, 4, 5, 6, 7];
    for (const seat of seats) await at.spot(seat).click();
    await painted(at.page);
    expect(await at.page.evaluate(hidden)).toEqual([]);
    const sideBets = USUAL_SIDE_BETS.map(({ kind }) => ({ kind, amount: 400 }));
    ok(await at.player.bet({ bets: seats.map(() => ({ amount: 100, sideBets })) }));
    await at.says('Your turn');
    expect(await at.page.locator('.side-bet').count()).toBe(14);
    await painted(at.page);
    expect(await at.page.evaluate(hidden)).toEqual([]);
  });

  it('are in the console’s replay, revenue and returns', async () => {
    const { operator } = casino;
    const inNok = await operator.createTable({ ...table, currency: 'NOK' });
    const player = await casino.seatFor(inNok, 'KS 7 KH T');
    const sideBets = [{ kind: 'pair', amount: 300 }];
    const { id } = await player.play({ bets: [{ amount: 100, sideBets }] });
    await operator.sealed();

    const page = await signingIn(casino, visit)(operator.auditor, `#rounds?roundId=${id}`);
    await see(panel(page, 'Cards and decisions'), /Seat 1, Pair: Mixed\. Payout .*21\.00/);
    await see(page, 'The seeds and decisions give this round here too.');
    await turnTo(page, 'Reports');
    await see(panel(page, 'Real money: the main game and side bets'), /18\.00/);
    await turnTo(page, 'Returns');
    await see(panel(page, 'sides · NOK · real money'), /700(\.0+)?%/);
  });
});
