import { useCasino } from '../support/casino';
import { eventually, ok } from '../support/client';
import { button, describeInBrowser, see, useBrowser } from './browser';
import { chooseShoe, roundsOf, seating } from './table';

const SHARED = { mode: 'shared', seats: 2, bettingSeconds: 120, turnSeconds: 180 };
const LOBBY = 'https://casino.example/lobby';

describeInBrowser('what /play tells the player', () => {
  const casino = useCasino({ isSandbox: true });
  const sit = seating(casino, useBrowser());
  const change = async (path, fields, by = casino.operator) =>
    ok(await by.patch(path, { ...fields, reason: 'test' }));

  /** The page loses its stream, until the function that this gives is called. */
  async function cutOff({ page }) {
    await page.route('**/stream?*', (route) => route.abort());
    await page.reload();
    await see(page, 'Connection lost');
    return () => page.unroute('**/stream?*');
  }

  describe('of a round', () => {
    it('shows one that ended at once while every reply to its bet is lost, and stakes once', async () => {
      const at = await sit();
      await at.player.play();
      await chooseShoe(at.player, { scenario: 'blackjack' });
      const reconnect = await cutOff(at);
      await at.press('New bet');
      await at.page.route('**/rounds', (route) => route.fetch().then(() => route.abort()));
      await at.deal();
      await eventually(async () => (await roundsOf(at)).length === 2);
      await at.offers();
      await reconnect();
      await at.says(/^You win €1.50$/);
      await at.offers('new_bet', 'rebet', 'rebet_double');
      expect(await roundsOf(at)).toHaveLength(2);
    });

    it('keeps its result out of the history while the dealer draws, and shows it after a reload, once', async () => {
      const at = await sit({ cards: 'TS 2D TH 2C 2S', speed: 'slow' });
      await at.deal();
      await at.says('Your turn');
      // The felt stops at its next rest, however slow this machine is.
      await at.page.evaluate(() => {
        const wait = setTimeout;
        window.setTimeout = (then, ms) => (ms > 200 && ms < 1000 ? 0 : wait(then, ms));
      });
      await at.press('Stand');
      await eventually(async () => (await roundsOf(at))[0].endedAt);
      await at.inPanel('History', (history) => see(history.locator('summary'), 'In play'));
      await at.page.reload();
      await at.says(/^Last round: You/);
      await at.page.reload();
      await at.says('Choose a chip');
    });

    it('says that time ran out to a player who comes back', async () => {
      const table = await casino.operator.createTable({ turnSeconds: 1 });
      const player = await casino.operator.seat(table);
      await chooseShoe(player, { cards: 'TS TD 9H TC' });
      ok(await player.bet());
      await eventually(async () => (await roundsOf({ player }))[0].endedAt);
      const at = await sit({ table, session: { playerId: player.playerId, balance: 0 } });
      await at.says('Last round: Time ran out. You lose €1.00');
      await see(at.hand('Dealer'), '20');
    });

    it('shows its end before the next shared round, which opened while the page was cut off', async () => {
      const at = await sit({ scenario: 'win', table: SHARED });
      const rival = await casino.operator.seat(at.table);
      ok(await at.player.bet());
      const round = ok(await at.player.act(ok(await rival.bet()), 'stand'));
      const reconnect = await cutOff(at);
      await at.says('Waiting for seat 2');
      await rival.finish(round);
      const next = ok(await rival.bet());
      await reconnect();
      await at.says('You win €1.00');
      await at.says('Betting closes in');
      await at.warns('Last round: You win €1.00');
      await at.offers('new_bet', 'rebet', 'rebet_double');
      // A void holds no seats, so the rival can now take seat 1.
      ok(await casino.operator.post(`/rounds/${next.id}/void`, { reason: 'A test' }));
      ok(await rival.bet());
      await at.warns('Seat 1 is taken, so your last bet cannot be repeated.');
      await at.offers('new_bet');
      await at.shows('Balance', '€101.00');
    });

    it('accounts for insurance, splits and doubles, on the felt and in the history', async () => {
      const at = await sit({ cards: '5S AD 5H 6C 4S' });
      await at.deal();
      await at.press('Insurance', 'Split', 'Double', 'Stand');
      await at.control('New bet').waitFor();
      const [
        {
          seats: [{ hands, insurance }],
        },
      ] = await roundsOf(at);
      expect(await at.page.locator('.amount').allTextContents()).toEqual(['2×1', '1']);
      expect(await at.page.locator('.box .payout').allTextContents()).toEqual(
        hands.flatMap(({ payout, stake }) => (payout > stake ? `${(payout - stake) / 100}` : [])),
      );
      await see(at.page, insurance.payout ? '0.50 +1' : '0.50 ✕');
      expect(await at.page.getByRole('log').textContent()).toMatch(
        /Seat 1, hand 1: Total 11.*Dealer: Soft total 11.*Seat 1, hand 2: Total 9/,
      );
      await at.inPanel('History', async (history) => {
        await history.locator('summary').click();
        for (const line of [
          'Bet, €1.00',
          'Insurance, €0.50',
          'Split, €1.00',
          'Double, €1.00',
          'hand 2: Stand',
          '€3.50',
        ])
          await see(history, line);
      });
    });

    it('names the dealer’s blackjack, and gives a finished soft hand one total', async () => {
      const at = await sit({ cards: 'AS TD 5H AC' });
      await at.deal();
      await see(at.hand('Seat 1'), '6/16');
      await see(at.page.getByRole('log'), 'Seat 1: Soft total 16');
      await at.press('Stand');
      await see(at.hand('Dealer'), 'Blackjack');
      await see(at.hand('Seat 1'), /^16$/);
    });
  });

  describe('of a shared table', () => {
    it('asks for chips to be confirmed, gives them back when too late, and offers the next round', async () => {
      const at = await sit({ scenario: 'win', table: { ...SHARED, bettingSeconds: 3 } });
      await at.spot(2).click();
      await at.says('Press Place bet to confirm');
      await at.shows('Bet', '€0.00');
      const rival = await casino.operator.seat(at.table);
      const { id } = ok(await rival.bet());
      await at.warns('Too late');
      await see(at.page, 'You can join the next one');
      await rival.finish(await rival.read(`/rounds/${id}`));
      await at.press('New bet');
      await button(at.page, 'Seat 2: Bet €0.00').waitFor();
    });

    it('names a void, shows the turn over the help, and keeps Rebet still when a rival bets', async () => {
      const at = await sit({ table: SHARED, browser: { viewport: { width: 360, height: 600 } } });
      const rival = await casino.operator.seat(at.table);
      const onSeat = (seat) => ({ bets: [{ seat, amount: 100 }] });
      const { id } = ok(await rival.bet(onSeat(1)));
      await at.says('Betting closes in');
      await at.spot(2).click();
      ok(await casino.operator.post(`/rounds/${id}/void`, { reason: 'test' }));
      await at.warns('The round was cancelled before your bet');

      await chooseShoe(rival, { cards: 'TS TH 9D TC TD TS' });
      ok(await at.player.bet(onSeat(2)));
      const round = ok(await rival.bet(onSeat(1)));
      await button(at.page, 'Help').click();
      const help = at.page.getByRole('dialog');
      await help.getByText('Return to player').scrollIntoViewIfNeeded();
      ok(await rival.act(round, 'stand'));
      await see(help, 'Your turn');
      expect((await help.getByRole('timer').boundingBox()).y).toBeGreaterThan(0);
      await button(help, 'Back to the table').click();
      await at.press('Stand');

      await at.offers('new_bet', 'rebet', 'rebet_double');
      const place = await at.control('Rebet').boundingBox();
      ok(await rival.bet(onSeat(1)));
      await at.says('Betting closes in');
      expect(await at.control('Rebet').boundingBox()).toEqual(place);
      await at.press('Rebet');
      await eventually(async () => (await roundsOf(at)).length === 2);
    });

    it('gives the player’s own reason not to bet while others play', async () => {
      const operator = await casino.newOperator();
      await change('/operator', { policy: { minRoundSeconds: 600, oneOpenRound: true } }, operator);
      const cashierUrl = 'https://casino.example/cashier';
      const at = await sit({ operator, table: SHARED, session: { cashierUrl } });
      const { playerId } = at.player;
      const seat = () => operator.seat(at.table);
      const elsewhere = await operator.seat(await operator.createTable(), { playerId });
      await chooseShoe(elsewhere, { scenario: 'win' });
      await chooseShoe(at.player, { scenario: 'win' });
      const round = ok(await elsewhere.bet());
      ok(await (await seat()).bet());
      await at.says('Betting closes in');
      await at.warns('Finish your round at the other table');
      await elsewhere.finish(round);
      await at.warns('A pause is required between your bets');

      ok(await (await seat()).bet());
      await at.says('Waiting for seat 1');
      await at.warns('A pause is required between your bets');
      expect(await at.page.getByText('You can join the next one').count()).toBe(0);
      const cashier = at.page.getByRole('link', { name: 'Cashier' });
      await cashier.waitFor();
      const exclusion = { kind: 'self_exclusion', reason: 'test' };
      ok(await operator.post(`/players/${playerId}/exclusions`, exclusion));
      await at.warns('Your self-exclusion is in force');
      expect(await cashier.count()).toBe(0);
    });
  });

  describe('of what stops a bet, before the press and for as long as it lasts', () => {
    it('a limit, with what it leaves, and then a closing and an exclusion', async () => {
      const at = await sit({ scenario: 'win' });
      const player = `/players/${at.player.playerId}`;
      await at.player.play(500);
      await at.offers('new_bet', 'rebet', 'rebet_double');
      const expectStopped = async (path, stop, lift, sentence) => {
        await change(path, stop);
        await at.warns(sentence);
        await at.offers('new_bet');
        await change(path, lift);
        await at.stopsWarning(sentence);
        await at.offers('new_bet', 'rebet', 'rebet_double');
      };
      const limits = [{ kind: 'stake', period: 'day', currency: 'EUR', amount: 800 }];
      await expectStopped(
        player,
        { limits },
        { removeLimits: [{ kind: 'stake', period: 'day', currency: 'EUR' }] },
        /daily stake limit of €8 leaves €3\. Next reset: .*\d/,
      );
      await expectStopped(
        `/tables/${at.table.id}`,
        { status: 'closed' },
        { status: 'open' },
        'closed to new bets',
      );

      await expectStopped(
        `/tables/${at.table.id}`,
        { minBet: 1000, chips: [1000] },
        { minBet: 100 },
        'smallest bet on a seat is €10',
      );

      const until = new Date(Date.now() + 6000).toISOString();
      ok(await casino.operator.exclude(at.player.playerId, { until }));
      await at.warns(/cannot place bets until .*\d/);
      await at.stopsWarning('cannot place bets');
      await at.offers('new_bet', 'rebet', 'rebet_double');
    });

    it('the operator’s policy, which the help explains', async () => {
      const operator = await casino.newOperator();
      const sessionLossCaps = [{ currency: 'EUR', amount: 150 }];
      await change(
        '/operator',
        { policy: { minRoundSeconds: 600, oneOpenRound: true, sessionLossCaps } },
        operator,
      );
      const at = await sit({ scenario: 'win', operator });
      await at.spot(1).click({ clickCount: 2 });
      await at.warns('Your session’s loss limit of €1.50 leaves €1.50.');
      await at.press('Deal', 'Stand');
      await at.says('Next bet in');
      await see(at.page.getByRole('timer'), /^9:\d\d$/);
      await at.offers('new_bet');
      await at.inPanel('Help', async (help) => {
        for (const text of ['At least 10 minutes', 'only one table', 'at most €1.50', 'void round'])
          await see(help, text);
      });

      const other = await operator.seat(await operator.createTable());
      await chooseShoe(other, { scenario: 'win' });
      ok(await other.bet());
      const second = await sit({ operator, session: { playerId: other.playerId } });
      await second.warns('Finish your round at the other table');
    });

    it('the balance, until the casino deposits', async () => {
      const cashierUrl = 'https://casino.example/cashier';
      const at = await sit({ cards: '8S TD 8H TC', session: { balance: 150, cashierUrl } });
      await at.spot(1).click({ clickCount: 2 });
      await at.warns('Your balance is too low');
      await at.shows('Bet', '€1.00');
      await at.press('Deal');
      await see(at.control('Split'), '€1');
      await at.control('Split').click({ force: true });
      await at.warns('Your balance is too low');
      await at.press('Stand');
      await at.warns('below the table’s smallest bet');
      expect(await at.page.locator('.notices a').getAttribute('href')).toBe(cashierUrl);
      await at.offers('new_bet');

      ok(await casino.operator.deposit(at.player.playerId, 1000));
      await at.shows('Balance', '€10.50');
      await at.stopsWarning('smallest bet');
      await at.offers('new_bet', 'rebet', 'rebet_double');
    });
  });

  describe('of the session', () => {
    it('that leaving has ended it, what is still in play, and the way back', async () => {
      const at = await sit({ scenario: 'win', session: { lobbyUrl: LOBBY } });
      let release;
      const held = new Promise((resolve) => (release = resolve));
      await at.page.route('**/rounds', (route) => held.then(() => route.continue()));
      await at.deal();
      await at.warns('Waiting for the game to answer');
      const answer = async (name) => {
        await button(at.page, 'Leave the table').click();
        await see(at.page, 'Your round is not over');
        await button(at.page.getByRole('dialog'), name).click();
      };
      await answer('Keep playing');
      release();
      await at.says('Your turn');
      await answer('Leave the table');
      await see(at.page, 'You still have €1.00 in play');
      expect(
        await at.page.getByRole('link', { name: 'Back to the casino' }).getAttribute('href'),
      ).toBe(LOBBY);
      expect(await casino.operator.read(`/sessions/${at.player.session.id}`)).toMatchObject({
        endedAt: expect.any(String),
      });
    });

    it('its name, felt and ids, and its end in its own language, even after a reload', async () => {
      const at = await sit({
        table: { name: { en: 'Rome', nb: '<i>Roma</i>' }, feltColour: '#1d5796' },
        session: {
          locale: 'nb-NO',
          lobbyUrl: LOBBY,
          displayIds: [{ label: 'Økt', value: 'M1A2' }],
        },
      });
      for (const text of ['<i>Roma</i>', 'Økt M1A2', 'MAKS']) await see(at.page, text);
      expect(
        await at.page
          .locator('.cloth')
          .evaluate((cloth) => getComputedStyle(cloth).backgroundColor),
      ).toBe('rgb(29, 87, 150)');
      await casino.operator.send('delete', `/sessions/${at.player.session.id}`);
      await see(at.page, 'Økten din er avsluttet');
      await at.page.reload();
      await see(at.page, 'Økten din er avsluttet');
      await see(at.page, 'Tilbake til kasinoet');
      const fresh = await at.page.context().newPage();
      await fresh.goto(at.player.session.launchUrl);
      const link = fresh.getByRole('link', { name: 'Tilbake til kasinoet' });
      expect(await link.getAttribute('href')).toBe(LOBBY);
    });
  });
});
