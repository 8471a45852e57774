import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { useCasino } from '../support/casino';
import { eventually, ok } from '../support/client';
import { spawnServer } from '../support/program';
import { DOUBLES, openHouse, WINS } from '../wallet/outside';
import { button, see, useBrowser } from './browser';
import { euros, seating, TablePage } from './table';

const casino = useCasino();
const visit = useBrowser();
const sit = seating(casino, visit);
const sites = [];

afterAll(() => sites.forEach((site) => site.close().closeAllConnections()));

async function serve(answer) {
  const site = createServer(answer);
  sites.push(site);
  await once(site.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${site.address().port}`;
}

describe('in a frame of another origin, with storage denied', () => {
  const denyStorage = (page) =>
    page.addInitScript(() => {
      const deny = () => {
        throw new DOMException('Access is denied.', 'SecurityError');
      };
      for (const area of ['localStorage', 'sessionStorage'])
        Object.defineProperty(window, area, { get: deny });
    });

  async function frame(sessionAt) {
    const origin = await serve((_, answer) =>
      answer.setHeader('Content-Type', 'text/html').end(`
        <script>messages = []; addEventListener('message', ({ data, origin }) => messages.push({ ...data, origin }))</script>
        <iframe src="${player.session.launchUrl}" width=700 height=480 sandbox="allow-scripts allow-same-origin"></iframe>`),
    );
    const player = await casino.seatFor(
      await casino.operator.createTable(),
      WINS,
      sessionAt(origin),
    );
    const page = await visit(origin, { prepare: denyStorage });
    const at = new TablePage(page.frames()[1], player);
    await button(at.page, 'Fairness').click();
    await at.page.getByRole('textbox').fill('');
    await button(at.page, 'Close').click();
    return Object.assign(at, { messages: () => page.evaluate(() => window.messages) });
  }

  it('resumes after a reload, and tells the casino of each step as the player sees it', async () => {
    const at = await frame((origin) => ({
      lobbyUrl: `${origin}/lobby`,
      cashierUrl: `${origin}/cashier`,
    }));
    await at.deal();
    await at.press('Stand');
    await at.says('You win €1.00');
    await at.page.getByRole('link', { name: 'Cashier' }).click();
    const [{ id: roundId, tableId }] = (await at.player.read('/rounds')).items;
    const messages = await eventually(
      async () => (await at.messages()).at(-1).type === 'cashier' && at.messages(),
    );
    for (const message of messages)
      expect(message).toMatchObject({ source: 'ventuno', origin: casino.url });
    const isBalance = ({ type }) => type === 'balance';
    expect(messages.filter(isBalance).map(({ balance }) => balance)).toEqual([
      10_000, 9900, 10_100,
    ]);
    expect(messages.filter((message) => !isBalance(message))).toMatchObject([
      { type: 'ready', tableId, sessionId: at.player.session.id },
      { type: 'round_started', roundId },
      { type: 'round_ended', roundId, status: 'settled', staked: 100, paid: 200 },
      { type: 'cashier' },
    ]);

    await at.page.evaluate(() => location.reload());
    await at.says('Last round: You win €1.00');
    expect((await at.messages()).filter(({ type }) => type === 'round_ended')).toHaveLength(2);
    expect(at.page.url()).not.toContain('#');
    await button(at.page, 'Leave the table').click();
    await at.page.getByRole('link', { name: 'Back to the casino' }).click({ noWaitAfter: true });
    await eventually(async () => (await at.messages()).at(-1).type === 'exit');
  });

  it.each([
    ['is of another origin', () => ({ lobbyUrl: `${casino.url}/lobby` })],
    ['is absent', () => ({})],
  ])('tells the page around it nothing if the lobby %s', async (_, sessionAt) => {
    const at = await frame(sessionAt);
    await at.deal();
    await at.says('Your turn');
    await at.page.evaluate(() => parent.postMessage({ type: 'last' }, '*'));
    expect(await eventually(async () => (await at.messages())[0])).toMatchObject({ type: 'last' });
  });
});

describe('with an operator’s wallet', () => {
  async function sitOutside(cards) {
    const { operator, wallet, table, quiet } = await openHouse(casino);
    const at = await sit({ shuffled: cards, table, operator, session: { balance: 0 } });
    const showsWallet = () => at.shows('Balance', euros(wallet.balanceOf(at.player)));
    return Object.assign(at, { operator, wallet, quiet, showsWallet });
  }

  it('shows its balance in each hand, whether the reply or the stream comes first', async () => {
    const at = await sitOutside(WINS);
    let isLate = false;
    await at.page.route('**/rounds', async (route) => {
      const response = await route.fetch();
      if ((isLate = !isLate)) await at.page.locator('.card').first().waitFor();
      await route.fulfill({ response });
    });
    await at.deal();
    for (let hand = 0; hand < 4; hand++) {
      if (hand > 0) await at.press('Rebet');
      await eventually(async () => at.wallet.calls({ type: 'debit' }).length > hand);
      await at
        .control('Stand')
        .or(at.control('No thanks'))
        .or(at.control('Rebet'))
        .click({ trial: true });
      await at.showsWallet();
      await at.player.finish((await at.player.read('/rounds')).items[0]);
      await at.control('Rebet').waitFor();
      await at.quiet();
      await at.showsWallet();
    }
  });

  it.each([
    ['a payout', '€2.00', '€101.00', (at) => at.press('Stand')],
    [
      'a refund',
      '€1.00',
      '€100.00',
      async ({ operator, player }) => {
        const { openRoundId } = await player.read('/sessions/current');
        ok(await operator.post(`/rounds/${openRoundId}/void`, { reason: 'test' }));
      },
    ],
  ])(
    'says that %s is on its way while it is down, and then shows it',
    async (_, owed, balance, end) => {
      const at = await sitOutside(WINS);
      await at.deal();
      await at.says('Your turn');
      const mend = at.wallet.fail({ playerId: at.player.playerId });
      await end(at);
      await at.control('New bet').waitFor();
      await at.warns(`Up to ${owed} is on its way`);
      await at.shows('Balance', '€99.00');
      await at.inPanel('History', async (history) => {
        await history.locator('summary').click();
        await see(history, `Up to ${owed} is on its way`);
        mend();
        await history.getByText('on its way').waitFor({ state: 'detached' });
      });
      await at.shows('Balance', balance);
      await at.stopsWarning('on its way');
    },
  );

  it('asks it again when a player who had too little comes back from the cashier', async () => {
    const { operator, wallet, table } = await openHouse(casino, { balance: 0 });
    const at = await sit({ table, operator, session: { balance: 0 } });
    await at.warns('below the table’s smallest bet');
    await at.page.route('**/stream?*', (route) => route.abort());
    await at.page.reload();
    await at.shows('Balance', '€0.00');
    jest.spyOn(wallet.accounts, 'balanceOf').mockReturnValue(500);
    await at.page.evaluate(() => dispatchEvent(new Event('focus')));
    await at.shows('Balance', '€5.00');
  });

  it('waits for it on a double, frees Hit and Stand, debits once, and follows the rollback', async () => {
    const at = await sitOutside(DOUBLES);
    await at.deal();
    at.wallet.failOnce({ kind: 'double' }, 'silence', 'first');
    const mend = at.wallet.fail({ type: 'rollback' });
    await at.press('Double');
    await at.warns('Waiting for your casino’s wallet');
    await at.offers('hit', 'stand');
    await at.warns('Your casino’s wallet is not answering');
    await at.warns('Up to €1.00 is on its way');
    await at.shows('Balance', '€98.00');
    await at.offers('hit', 'stand', 'double');
    expect(await at.page.getByText('Connection lost').count()).toBe(0);
    mend();
    await at.shows('Balance', '€99.00');
    await at.stopsWarning('on its way');
    expect(at.wallet.calls({ type: 'debit', kind: 'double' })).toHaveLength(1);
  });
});

it('plays a shared round over two servers, of which one is killed in the middle', async () => {
  const other = await spawnServer({ ...casino.env, LOG_LEVEL: 'error' });
  let [isUp, count] = [true, 0];
  // Streams go to the server that will die, and other requests to each in turn.
  const balancer = await serve((asked, answer) => {
    const { url } = isUp && (asked.url.includes('/stream') || count++ % 2) ? other : casino;
    const onward = request(
      url + asked.url,
      { method: asked.method, headers: asked.headers },
      (got) =>
        got.on('error', () => answer.destroy()).pipe(answer.writeHead(got.statusCode, got.headers)),
    );
    asked.pipe(onward.on('error', () => answer.destroy()));
  });
  try {
    const table = await casino.operator.createTable({
      mode: 'shared',
      seats: 2,
      bettingSeconds: 120,
      turnSeconds: 120,
    });
    casino.stack(table, 'T T 9 T 8 T');
    const seat = async (number) => {
      const player = await casino.operator.seat(table);
      const at = new TablePage(await visit(`${balancer}/play#${player.session.token}`), player);
      await at.typeSeed('');
      await at.deal(number, 'Place bet');
      return at;
    };
    const [ann, bob] = [await seat(1), await seat(2)];
    await bob.says('Waiting for seat 1');
    await ann.says('Your turn');
    await other.kill();
    await ann.press('Stand');
    isUp = false;
    await bob.press('Stand');
    await Promise.all([ann.says('You win €1.00'), bob.says('You lose €1.00')]);
    await Promise.all([ann.shows('Balance', '€101.00'), bob.shows('Balance', '€99.00')]);
    await see(ann.page, '+€1.00');
  } finally {
    await other.kill();
  }
});
