import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { packagePath } from '../../src/infra/common/package-root';
import { useCasino } from '../support/casino';
import { ok } from '../support/client';
import { button, describeInBrowser, see, useBrowser } from './browser';
import { fileInGuide, playRound } from './guide-page';

const IMPORT_MAP = '<script type="importmap">{"imports":{"ventuno-client":"/client.js"}}</script>';

describeInBrowser('the page of the front-end guide', () => {
  const casino = useCasino();
  const visit = useBrowser();
  // An import map stands in for the bundler, and the page has another origin than the casino.
  const site = createServer(({ url }, answer) => {
    const [type, text] =
      url === '/client.js'
        ? ['text/javascript', readFileSync(packagePath('dist/client/index.js'))]
        : [
            'text/html',
            fileInGuide('index.html', casino.url).replace('<title>', `${IMPORT_MAP}$&`),
          ];
    answer.setHeader('Content-Type', type).end(text);
  });
  beforeAll(() => once(site.listen(0, '127.0.0.1'), 'listening'));
  afterAll(() => site.close().closeAllConnections());
  const open = (token) => visit(`http://127.0.0.1:${site.address().port}/#${token}`);

  it('plays a fair round, and says why a bet is refused', async () => {
    const player = await casino.operator.seat(await casino.operator.createTable());
    const page = await open(player.session.token);
    await playRound(page, player);
    ok(await casino.operator.exclude(player.playerId));
    const { detail } = (await player.bet()).body;
    await button(page, 'deal').click();
    await see(page.getByRole('status'), detail);
  });

  it('resumes a round, splits, and shows the session’s end', async () => {
    const player = await casino.seatFor(await casino.operator.createTable(), '8 9 8 T T');
    ok(await player.bet());
    const page = await open(player.session.token);
    await button(page, 'split').click();
    await see(page, /\(18\) ←\s+Seat 1: 8/);
    await button(page, 'stand').click();
    await see(page, /Seat 1: 8.*\s+Seat 1: 8.*←/);
    await button(page, 'stand').click();
    await see(page, 'Fairness: incomplete');
    ok(await casino.operator.send('delete', `/sessions/${player.session.id}`));
    await see(page, 'The session has ended.');
  });
});
