import { readFileSync } from 'node:fs';
import { signNote } from '../../src/evidence/note';
import { Keyring } from '../../src/infra/crypto/keyring';
import { Draft } from '../../src/rounds/decide/draft';
import { SignerService } from '../../src/log/signer.service';
import { Auditor } from '../support/auditor';
import { useCasino } from '../support/casino';
import { eventually, ok } from '../support/client';
import { button, describeInBrowser, see, useBrowser } from './browser';
import { decisionsOf, euros, roundsOf, seating } from './table';

const SINGLE_DECK = { gameId: 'single-deck' };

/** Waits for the result, and compares the page's money with the server's. */
async function settled(at) {
  await at.control('New bet').waitFor();
  const { balance } = await at.operator.wallet(at.player.playerId);
  await at.shows('Balance', euros(balance));
  const net = balance - 10_000;
  await at.shows('Net result', ['-', '', '+'][Math.sign(net) + 1] + euros(Math.abs(net)));
}

describeInBrowser('playing at /play', () => {
  const casino = useCasino({ isSandbox: true });
  const sit = seating(casino, useBrowser());

  it('shows a soft total, hits once for a double click, resumes after a reload, and turns the hole card', async () => {
    const at = await sit({
      cards: 'AS 9D 2H KC 4S',
      table: SINGLE_DECK,
      browser: { reducedMotion: 'no-preference' },
    });
    await at.deal();
    await at.says('Your turn');
    await see(at.hand('Seat 1'), '3/13');
    await at.offers('hit', 'stand');
    await at.control('Hit').dblclick({ delay: 300 });
    await see(at.hand('Seat 1'), '7/17');

    await at.page.reload();
    await see(at.hand('Seat 1'), '7/17');
    expect(at.page.url()).not.toContain('#');
    const holeCard = at.hand('Dealer').getByRole('img').nth(1);
    expect(await holeCard.getAttribute('aria-label')).toBe('face-down card');
    await at.press('Stand');
    await settled(at);
    expect(await holeCard.getAttribute('aria-label')).toMatch(/ of /);
    expect(await decisionsOf(at)).toEqual(['hit', 'stand']);
  });

  it('splits, marks the active hand, doubles and shows each result', async () => {
    const at = await sit({ cards: '8S 7D 8H 3C TD' });
    await at.deal();
    await at.press('Split');
    await at.hand('Seat 1, hand 1').and(at.page.locator('[aria-current=true]')).waitFor();
    await at.press('Double');
    await at.hand('Seat 1, hand 2').and(at.page.locator('[aria-current=true]')).waitFor();
    await at.press('Stand');
    await settled(at);
    await at.shows('Bet', '€3.00');
    const [{ seats }] = await roundsOf(at);
    const shown = await at.page.locator('.outcome').allTextContents();
    expect(shown.map((word) => word.toLowerCase())).toEqual(
      seats[0].hands.map(({ outcome }) => outcome),
    );
    expect(await decisionsOf(at)).toEqual(['split', 'double', 'stand']);
  });

  it.each([
    ['Insurance', 'insurance_won', ['decline', 'insure'], 'You break even'],
    ['No thanks', 'insurance_won', ['decline', 'insure'], 'You lose €1.00'],
    ['Even money', 'even_money', ['decline', 'insure', 'even_money'], 'You win €1.00'],
  ])('answers an ace with %s', async (answer, scenario, offered, result) => {
    const at = await sit({ scenario, table: SINGLE_DECK });
    await at.deal();
    await at.says('Seat 1: the dealer shows an ace');
    await at.offers(...offered);
    await at.press(answer);
    await at.says(result);
  });

  it('surrenders where the game allows it, and says so in the help', async () => {
    const rules = { holeCard: 'peek', surrender: true, decks: 2, blackjackPays: '6:5' };
    ok(await casino.operator.post('/games', { id: 'late', name: '<b>Late</b>', rules }));
    const at = await sit({ scenario: 'surrender', table: { gameId: 'late', seats: 3 } });
    await see(at.page, '<b>Late</b>');
    await at.deal();
    await at.press('Surrender');
    await at.says('You lose €0.50');
    const { rtpPercent } = await at.player.read('/games/late/analysis');
    await at.inPanel('Help', async (help) => {
      for (const text of ['you may surrender', '2 decks', '6:5', `${rtpPercent.toFixed(2)}%`])
        await see(help, text);
    });
  });

  it('adds and removes chips within the limits, then rebets and starts a new bet', async () => {
    const at = await sit({
      scenario: 'win',
      table: { minBet: 200, maxBet: 1000, chips: [100, 500], maxSeatsPerPlayer: 2 },
    });
    await at.spot(2).click();
    await at.warns('The smallest bet on a seat is €2.');
    await at.offers('undo', 'clear', 'double_chips');
    await at.chooseChip('€5');
    await at.spot(2).click();
    await at.spot(2).click();
    await at.warns('The largest bet on a seat is €10.');
    await at.spot(4).click();
    await at.spot(5).click();
    await at.warns('You may bet on 2 seats');
    await at.shows('Bet', '€11.00');
    await at.chooseChip('Remove bet');
    await at.spot(4).click();
    await at.shows('Bet', '€6.00');
    await at.chooseChip('€5');
    await at.spot(7).click();

    await at.control('Deal').dblclick();
    await at.press('Stand', 'Stand');
    await settled(at);
    await at.press('Rebet');
    const [second, first] = await eventually(
      async () => (await roundsOf(at)).length === 2 && roundsOf(at),
    );
    for (const { seats } of [first, second])
      expect(seats).toMatchObject([
        { seat: 2, bet: 600 },
        { seat: 7, bet: 500 },
      ]);
    expect(second.fairness.clientSeeds).toEqual([expect.stringMatching(/^[0-9a-f]{32}$/)]);

    // Played from elsewhere, it reaches the page by the stream.
    await at.player.finish(second);
    await settled(at);
    await at.press('New bet');
    await at.shows('Bet', '€0.00');
    expect(await at.page.locator('.card').count()).toBe(0);
  });

  it('plays by keyboard alone, and tells a screen reader the cards', async () => {
    const at = await sit({ cards: 'KS 9D QH TC', table: SINGLE_DECK });
    const { keyboard } = at.page;
    for (let count = 0; count < 7; count++) await keyboard.press('Tab');
    await see(at.page.getByRole('tooltip'), '3:2');
    for (const key of ['Tab', 'Enter', 'Tab', 'Tab', 'Tab', 'Tab', 'Tab', 'Enter'])
      await keyboard.press(key);
    await at.says('Your turn');
    for (const key of ['Tab', 'Enter']) await keyboard.press(key);
    await at.says('You win €1.00');
    expect(await at.page.getByRole('log').textContent()).toMatch(
      /Seat 1: king of \w+Dealer: 9 of .*Dealer: Total 19.*Seat 1: Win. Payout €2.00/,
    );
  });

  it('says why an action is refused, and the hand goes on', async () => {
    const at = await sit({ scenario: 'double', session: { balance: 200 } });
    await at.deal();
    // The money goes between the press and the server.
    await at.page.route(
      '**/actions',
      async (route) => {
        ok(await casino.operator.withdraw(at.player.playerId, 100));
        await route.continue();
      },
      { times: 1 },
    );
    await at.press('Double');
    await at.warns('Your balance is too low for that.');
    await at.press('Stand');
    await at.control('New bet').waitFor();
    expect(await decisionsOf(at)).toEqual(['stand']);
  });

  it('sends a bet again under its key when the reply is lost, and catches up after an outage', async () => {
    const at = await sit({ scenario: 'lose' });
    await at.page.route('**/stream?*', (route) => route.abort());
    await at.page.reload();
    const keys = [];
    await at.page.route('**/rounds', async (route) => {
      keys.push(route.request().headers()['idempotency-key']);
      const response = await route.fetch();
      await (keys.length === 1 ? route.abort() : route.fulfill({ response }));
    });
    await at.deal();
    await at.says('Your turn');
    await at.warns('Connection lost');
    expect(keys).toEqual([keys[0], keys[0]]);

    const [round] = await roundsOf(at);
    ok(await casino.operator.post(`/rounds/${round.id}/void`, { reason: 'outage' }));
    await at.page.unroute('**/stream?*');
    await at.says('The round is void');
    await at.shows('Balance', '€100.00');
  });

  it('seats two browsers at one table, with its clocks', async () => {
    const ann = await sit({
      cards: 'TS TD 9C TH 8S',
      table: { mode: 'shared', seats: 2, bettingSeconds: 120, turnSeconds: 180 },
    });
    const bob = await sit({ table: ann.table });
    await bob.spot(1).click();
    await ann.deal(1, 'Place bet');
    await bob.warns('That seat was taken');
    await bob.says('Betting closes in');
    await bob.page.getByRole('img', { name: 'Seat 1 (another player): Bet €1.00' }).waitFor();
    await see(bob.page.locator('[data-owner=other]'), 'Seat 1');
    await see(bob.page.getByRole('timer'), /^1:\d\d$/);
    await bob.shows('Bet', '€0.00');
    await bob.deal(2, 'Place bet');

    await bob.says('Waiting for seat 1');
    await see(bob.hand('Seat 1'), '20');
    await bob.offers('hit', 'stand');
    expect(await bob.page.locator('[aria-pressed=false]').count()).toBe(2);
    await see(ann.page.getByRole('timer'), /^2:\d\d$/);
    await ann.press('Stand');
    await ann.says('Waiting for seat 2');
    await bob.says('Your turn');
    await bob.press('Stand');
    await Promise.all([settled(ann), settled(bob)]);
  });

  it('holds the reality check until the hand is over, and says when the session has ended', async () => {
    const at = await sit({ scenario: 'win', session: { realityCheckSeconds: 3600 } });
    await at.deal();
    await at.says('Your turn');
    const { id } = at.player.session;
    await casino.sql('UPDATE sessions SET reality_check_due_at = now() WHERE id = $1', [id]);
    await at.page.reload();
    await at.press('Stand');
    const check = at.page.getByRole('dialog', { name: 'Reality check' });
    await see(check, '+€1.00');
    await at.page.keyboard.press('Escape');
    await button(check, 'Keep playing').click();
    await at.press('New bet');

    await casino.operator.send('delete', `/sessions/${id}`);
    await see(at.page, 'Your session has ended.');
  });
});

describeInBrowser('fairness at /play', () => {
  const casino = useCasino();
  const sit = seating(casino, useBrowser());

  afterEach(() => jest.restoreAllMocks());

  it('checks a round against the commitment and the seed from before the bet', async () => {
    const at = await sit();
    await at.typeSeed('no spaces');
    await at.spot(1).click();
    await at.warns('Your seed may have up to 64 characters');
    await at.offers('undo', 'clear', 'double_chips');
    await button(at.page, 'Change it under Fairness').click();
    await at.page.getByRole('textbox').fill('my-own');
    await at.page.keyboard.press('Escape');
    await at.press('Deal');
    await at.player.finish(await eventually(async () => (await roundsOf(at))[0]));
    await settled(at);
    await at.inPanel('Fairness', async (panel) => {
      await see(panel, 'my-own');
      expect(await panel.locator('.passed').count()).toBe(9);
      expect(await panel.getByRole('textbox').inputValue()).toMatch(/^[0-9a-f]{32}$/);
    });

    await at.page.route('**/rounds?*', async (route) => {
      const json = await (await route.fetch()).json();
      Object.assign(json.items[0].fairness, {
        clientSeeds: ['other'],
        serverSeedHash: '0'.repeat(64),
      });
      await route.fulfill({ json });
    });
    await at.inPanel('History', async (history) => {
      await history.locator('summary').click();
      for (const check of [
        'matches its commitment',
        'Every card',
        'shown before your bet',
        'Your seed was used',
        'No step or seed was changed',
      ]) {
        await see(history.locator('.failed'), check);
      }
    });
  });

  it.each([
    ['a total', 'Every payout follows', (round) => (round.paid += 100)],
    ['a hand', 'Every payout follows', (round) => (round.dealer.cards[0] = '2S')],
    ['a time', 'No step or seed', (round) => (round.events[0].at = '2020-01-01T00:00:00.000Z')],
  ])('does not pass a round whose copy in the history has %s changed', async (_, check, change) => {
    const at = await sit({ shuffled: 'T 9 T T' });
    await at.deal();
    await at.press('Stand');
    await settled(at);
    await at.page.route('**/rounds?*', async (route) => {
      const json = await (await route.fetch()).json();
      change(json.items[0]);
      await route.fulfill({ json });
    });
    await at.inPanel('History', async (history) => {
      await history.locator('summary').click();
      await see(history.locator('.failed'), check);
    });
  });

  it('does not take a bet from elsewhere for its own lost one', async () => {
    const at = await sit();
    await at.page.route('**/rounds', (route) => route.abort());
    await at.deal();
    await at.player.play({ bets: [{ amount: 100 }], clientSeed: 'another-tab' });
    await settled(at);
    await at.inPanel('Fairness', (panel) => see(panel, 'has no note of the bet'));
    expect(await at.page.locator('nav').getAttribute('data-fair')).toBeNull();
  });

  it('keeps its receipts, which the player can save for an auditor or with one round’s evidence', async () => {
    const at = await sit({ shuffled: 'T 9 T T' });
    await at.deal();
    await at.press('Stand');
    await settled(at);
    await at.page.reload();
    await button(at.page, 'Fairness').click();
    const save = async (name) => {
      const saving = at.page.waitForEvent('download');
      await button(at.page, name).click();
      return readFileSync(await (await saving).path());
    };
    const receipts = await save('Save receipts (1)');
    const ofRound = {
      log: await save('Save this round’s evidence'),
      receipts: await save('Save this round’s receipts'),
    };
    await see(at.page, `-receipts.ndjson --key ${at.player.session.verifierKey}`);

    const auditor = await Auditor.of(casino.operator);
    const agreed = { status: 0, receipts: { count: 1, agreed: 1 } };
    try {
      expect(await auditor.verify({ ...(await auditor.fetch()), receipts })).toMatchObject(agreed);
      expect(await auditor.verify(ofRound)).toMatchObject(agreed);
    } finally {
      await auditor.remove();
    }
  });

  it('follows the host to a new signing key in the middle of a hand', async () => {
    const at = await sit({ shuffled: 'T 9 T T' });
    await at.deal();
    await at.control('Stand').waitFor();
    const notary = casino.app.get(SignerService);
    const { given } = new Keyring('another secret'.padEnd(40));
    const { signer, key, text } = notary.getKey(casino.operator.name, given);
    jest.spyOn(notary, 'verifierKey').mockReturnValue(text);
    jest.spyOn(notary, 'signReceipt').mockImplementation((_, body) => signNote(signer, key, body));
    await at.press('Stand');
    await settled(at);

    const kept = await eventually(() =>
      at.page.evaluate(() =>
        Object.values(localStorage).find((value) => value.includes('"status":"settled"')),
      ),
    );
    expect(JSON.parse(kept)).toMatchObject([{ isAuthentic: true, contradicts: false }]);
    await at.inPanel('Fairness', (panel) => see(panel.locator('.passed'), 'Every step was signed'));
  });

  describe('raises the alarm when a host who holds the secret', () => {
    async function expectFailure(at, check) {
      await at.warns('failed the fairness check');
      await at.inPanel('Fairness', async (panel) => {
        await see(panel.locator('.failed'), check);
        await see(panel.locator('.passed'), 'Every card follows');
      });
    }

    it('adds a second client seed, deals by it, and signs it', async () => {
      const at = await sit();
      const { seat } = Draft.prototype;
      jest.spyOn(Draft.prototype, 'seat').mockImplementation(function (player) {
        seat.call(this, player);
        seat.call(this, {
          ...player,
          playerId: accomplice.playerId,
          seats: [7],
          clientSeed: 'chosen',
        });
      });
      const accomplice = await casino.operator.seat(at.table);
      await at.deal();
      const { fairness } = await at.player.finish(
        await eventually(async () => (await roundsOf(at))[0]),
      );

      expect(fairness.clientSeeds).toEqual([expect.any(String), 'chosen']);
      await expectFailure(at, 'none was slipped in');
    });

    it.each([
      ['at once', () => undefined],
      // The stream's copy gets no receipt, as the stored round is not the one that was hashed.
      ['after an unsigned copy', (at) => at.warns('failed the fairness check')],
    ])('signs a past other than the one that it showed, %s', async (_when, holdReply) => {
      const at = await sit({ shuffled: 'T 9 T T' });
      await at.deal();
      await at.control('Stand').waitFor();
      await at.page.route('**/actions', async (route) => {
        const response = await route.fetch();
        await holdReply(at);
        await route.fulfill({ response });
      });
      const { toOutcome } = Draft.prototype;
      jest.spyOn(Draft.prototype, 'toOutcome').mockImplementation(function (sessionId) {
        const made = toOutcome.call(this, sessionId);
        made.round.events[0] = { ...made.round.events[0], at: '2020-01-01T00:00:00.000Z' };
        return made;
      });
      await at.press('Stand');
      await settled(at);
      await expectFailure(at, 'No step or seed was changed');
    });

    it('deals under another commitment, and keeps it up after an honest round', async () => {
      const at = await sit({ table: { mode: 'shared', seats: 1 } });
      const other = await casino.operator.seat(at.table);
      // The bet goes out under a commitment that is spent by the time it arrives.
      await at.page.route(
        '**/rounds',
        async (route) => {
          await other.play();
          // Leaving frees the only seat, which would otherwise be held.
          ok(await other.send('delete', '/sessions/current'));
          const postData = { ...route.request().postDataJSON(), serverSeedHash: undefined };
          await route.continue({ postData });
        },
        { times: 1 },
      );
      for (const count of [1, 2]) {
        await at.deal(1, '(Deal|Place bet)');
        await eventually(async () => (await roundsOf(at)).length === count);
        await at.player.finish((await roundsOf(at))[0]);
        await settled(at);
        await at.warns('failed the fairness check');
        await at.inPanel('Fairness', async (panel) => {
          await see(panel, (await roundsOf(at))[0].id);
          await see(panel.locator(count === 1 ? '.failed' : '.passed'), 'shown before your bet');
        });
        await at.press('New bet');
      }
      await at.warns((await roundsOf(at))[1].id);
      expect(await at.page.locator('nav').getAttribute('data-fair')).toBe('false');
    });

    it('leaves a step unsigned', async () => {
      const at = await sit({ shuffled: 'T 9 T T' });
      jest.spyOn(casino.app.get(SignerService), 'signReceipt').mockReturnValueOnce('Trust me');
      await at.deal();
      await at.press('Stand');
      await settled(at);
      await expectFailure(at, 'Every step was signed');
    });
  });
});
