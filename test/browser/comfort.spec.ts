import { USUAL_SIDE_BETS } from '../../src/game/engine/side-bets';
import { useCasino } from '../support/casino';
import { eventually, ok } from '../support/client';
import { button, describeInBrowser, see, useBrowser } from './browser';
import { chooseShoe, decisionsOf, roundsOf, seating } from './table';

describeInBrowser('betting again at /play', () => {
  const casino = useCasino({ isSandbox: true });
  const sit = seating(casino, useBrowser());

  it('drags a bet with its side bet, celebrates a big win, and doubles the bet up to the maximum', async () => {
    ok(await casino.operator.post('/games', { id: 'sides', sideBets: USUAL_SIDE_BETS }));
    const table = { gameId: 'sides', maxBet: 300, minSideBet: 100, maxSideBet: 300 };
    const at = await sit({ cards: 'KS KS KS TD', table });
    await at.spot(2).click();
    await button(at.page, /^Seat 2, Poker/).click();
    await at.spot(2).dragTo(at.spot(5));
    await button(at.page, 'Seat 5, Poker: Bet €1.00').waitFor();
    await at.press('Deal', 'Stand');
    await see(at.page.locator('.celebration'), 'Big win');
    expect(await at.page.locator('.banner').textContent()).toBe(
      'Big winSuited trips 100:1+€100.00',
    );
    expect(await at.page.evaluate(() => document.getAnimations().length)).toBe(0);

    await chooseShoe(at.player, { cards: 'TS 7D 8H TD' });
    await at.press('Rebet ×2', 'Stand');
    expect((await roundsOf(at))[0].seats).toMatchObject([
      { seat: 5, bet: 200, sideBets: [{ kind: 'poker', stake: 200 }] },
    ]);
    await at.offers('new_bet', 'rebet');
    await at.control('Rebet ×2').click({ force: true });
    await at.warns('The largest bet on a seat is €3.');
    expect(await at.page.locator('.celebration').count()).toBe(0);
  });

  it('moves a chip, sends a decision that was chosen early just once, and holds the seats', async () => {
    const table = {
      mode: 'shared',
      seats: 2,
      maxSeatsPerPlayer: 1,
      bettingSeconds: 600,
      turnSeconds: 600,
    };
    const at = await sit({ cards: 'TS 2D 9D 9S 3D 4D TD', table });
    const rival = await casino.operator.seat(at.table);
    await at.spot(1).click();
    await at.spot(2).click();
    await button(at.page, 'Seat 1: Bet €0.00').waitFor();
    await at.press('Place bet');
    await at.says('Betting closes');
    const round = ok(await rival.bet(100));

    const chosen = () => at.page.locator('[aria-pressed=true]').allTextContents();
    await at.press('Stand', 'Stand');
    expect(await chosen()).toEqual([]);
    await at.press('Stand', 'Hit');
    expect(await chosen()).toEqual(['Hit for seat 2']);
    expect(await decisionsOf(at)).toEqual([]);
    ok(await rival.act(round, 'stand'));
    await eventually(async () => (await decisionsOf(at)).length === 2);
    await at.says('Your turn');
    await at.press('Stand', 'New bet');
    expect(await decisionsOf(at)).toEqual(['stand', 'hit', 'stand']);

    await button(at.page, 'Seat 2: Bet €0.00, Held for you').waitFor();
    await button(at.page, 'Seat 1: Bet €0.00, Held for another player').click();
    await at.warns('Seat 1 is held for a player of the last round.');
  });
});
