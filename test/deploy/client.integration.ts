import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { devDependencies } from '../../package.json';
import { useBrowser } from '../browser/browser';
import { fileInGuide, playRound } from '../browser/guide-page';
import { ROOT, run, useFolders } from '../sdk/tools';
import { useCasino } from '../support/casino';
import { freePort } from '../support/ports';
import { startDaemon } from './daemons';
import { useSite } from './support';

const casino = useCasino();
const site = useSite();
const visit = useBrowser();
const newFolder = useFolders();

const TYPED = `
import { type Client, connect, type State, VentunoError } from 'ventuno-client';

export async function play(token: string): Promise<number | null> {
  const client: Client = await connect({ url: 'http://127.0.0.1', token, storage: null });
  client.subscribe((state: State) => state.round?.seats[0]?.hands[0]?.outcome === 'blackjack');
  client.on('card_revealed', ({ card }) => card.length);
  client.on('*', (event) => event.type === 'hand_settled' && event.amount.toFixed());
  // @ts-expect-error A bet has no card.
  client.on('bet_placed', ({ card }) => card);
  // @ts-expect-error There is no such action.
  await client.act('fold');
  try {
    await client.bet([{ seat: 1, amount: 500, sideBets: [{ kind: 'pair', amount: 100 }] }]);
  } catch (error) {
    if (!(error instanceof VentunoError)) throw error;
    if (error.code === 'limit_exceeded') return error.problem.limit?.remaining ?? null;
    // @ts-expect-error There is no such code.
    if (error.code === 'out_of_luck') return null;
  }
  return client.state.balance;
}
`;

describe.each([
  ['ventuno/client', ROOT],
  ['ventuno-client', join(ROOT, 'dist/client')],
])('%s, packed and installed in a fresh project', (name, source) => {
  const cwd = newFolder();
  const write = (file, text) =>
    writeFileSync(join(cwd, file), text.replace('ventuno-client', name));
  const tool = (path) => join(cwd, 'node_modules', path);
  const seat = async () => casino.operator.seat(await casino.operator.createTable());

  beforeAll(async () => {
    write('package.json', '{ "private": true, "type": "module" }');
    const tarball = await run('npm', ['pack', '--silent', '--ignore-scripts', source], { cwd });
    const tools = ['vite', 'typescript'].map((each) => `${each}@${devDependencies[each]}`);
    const options = ['--prefer-offline', '--ignore-scripts', '--no-audit', '--no-fund'];
    await run('npm', ['install', ...options, `./${tarball.trim()}`, ...tools], { cwd });
  });

  it.each(['preserve', 'nodenext'])(
    'has strict types of its own, with module %s',
    async (module) => {
      write('typed.ts', TYPED);
      const compilerOptions = { module, target: 'es2022', types: [], noEmit: true };
      write('tsconfig.json', JSON.stringify({ compilerOptions, files: ['typed.ts'] }));
      expect(await run(process.execPath, [tool('typescript/bin/tsc'), '--strict'], { cwd })).toBe(
        '',
      );
    },
  );

  it('plays in Node, which then exits by itself', async () => {
    write('play.mjs', fileInGuide('play.mjs', casino.url));
    const env = { URL: casino.url, TOKEN: (await seat()).session.token };
    const output = await run(process.execPath, ['play.mjs'], { cwd, env, timeout: 60_000 });
    expect(output).toMatch(/^Refused: invalid_bet\n.*Staked 500, .* The round is fair/s);
  });

  it('plays in a page that Vite has built', async () => {
    write('index.html', fileInGuide('index.html', casino.url));
    const vite = tool('vite/bin/vite.js');
    await run(process.execPath, [vite, 'build'], { cwd });
    const port = await freePort();
    const preview = [vite, 'preview', '--host', '127.0.0.1', '--port', String(port)];
    await startDaemon(site, port, [process.execPath, ...preview], { cwd });
    const player = await seat();
    await playRound(await visit(`http://127.0.0.1:${port}/#${player.session.token}`), player);
  });
});
