import { copyFileSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { useCasino } from '../support/casino';
import { ok } from '../support/client';
import { connect, OPENING, openWallet } from '../wallet/outside';
import { ROOT, run, tool, useFolders } from './tools';

const SPEC = join(ROOT, 'openapi/openapi.json');
const GENERATOR = join(
  __dirname,
  'node_modules/@openapitools/openapi-generator-cli/bin/openapi-generator.jar',
);

const casino = useCasino();
const newFolder = useFolders();

/** A partner's folder with one of the examples in it. Gives a way to run programs there. */
function folderWith(example) {
  const cwd = newFolder();
  copyFileSync(join(ROOT, 'examples/sdk', example), join(cwd, example));
  return [(program, ...args) => run(program, args, { cwd }), cwd];
}

/** Tables that each of the examples' filters leaves out, and one that they list, with a seat taken. */
async function fillLobby(operator, balance) {
  const mode = 'shared';
  await operator.createTable({ mode: 'solo' });
  await operator.createTable({ mode, gameId: 'spade-bonus' });
  await operator.createTable({ mode, currency: 'NOK' });
  const closed = await operator.createTable({ mode });
  ok(await operator.patch(`/tables/${closed.id}`, { status: 'closed', reason: 'For the night' }));
  const looks = { name: { en: 'Milan', it: 'Milano' }, feltColour: '#123456' };
  const busy = await operator.createTable({ mode, ...looks, seats: 3, bettingSeconds: 120 });
  const neighbour = await operator.seat(busy, { balance });
  ok(await neighbour.bet({ bets: [{ seat: 2, amount: 100 }] }));
  return busy;
}

/** An example plays a round with a random seed, and what it printed must be what the server did. */
async function expectRound(play, operator, wallet = undefined) {
  await fillLobby(operator, wallet ? 0 : OPENING);
  const printed = await play({ VENTUNO_URL: casino.url, VENTUNO_KEY: operator.credential });

  const roundId = /^round (\S+)/m.exec(printed)?.[1];
  const { record, walletCalls } = await operator.read(`/audit/rounds/${roundId}`);
  const [{ playerId, sessionId, clientSeed, staked, paid }] = record.players;
  const session = await operator.read(`/sessions/${sessionId}`);
  const { balance } = await operator.wallet(playerId);
  const owed = wallet ? paid : 0;
  expect([record.status, staked]).toEqual(['settled', 500]);
  expect(clientSeed).toMatch(/^[0-9a-f-]{36}$/);
  expect(session).toMatchObject({
    table: { name: { en: 'Rome', it: 'Roma' }, feltColour: '#7a1f2b' },
    lobbyUrl: 'https://casino.example/lobby',
    displayIds: [{ label: 'Licence', value: 'IT-15' }],
    maxBet: 20_000,
    owed,
    endedAt: expect.any(String),
  });
  expect(walletCalls).toHaveLength(wallet ? 2 : 0);
  expect(printed.split('\n')).toEqual([
    'table Roma in #7a1f2b, free seats [1]',
    'table Milano in #123456, free seats [1, 3]',
    'Licence IT-15, bets up to 20000, back to https://casino.example/lobby',
    `round ${roundId} paid ${paid}, owed ${owed}`,
    `refused: insufficient_funds, balance ${balance}, cost 20000`,
    `history in EUR: staked ${staked}, paid ${paid}`,
    `left after ${roundId}, owed ${owed}: session_expired`,
    ...walletCalls.reverse().map(({ type, amount, status }) => `${type} of ${amount}: ${status}`),
    'verified',
    '',
  ]);
  return roundId;
}

/** Runs an example on the built-in wallet, and then on an operator's own that takes no credit. */
async function expectPlays(cwd, program, ...args) {
  const play = (env) => run(program, args, { cwd, env });
  await expectRound(play, await casino.newOperator());

  const [operator, wallet] = [await casino.newOperator(), await openWallet()];
  await connect(casino, operator, wallet);
  wallet.fail({ type: 'credit' });
  const roundId = await expectRound(play, operator, wallet);
  expect(wallet.calls({ roundId, type: 'debit' })).toMatchObject([{ reference: 'casino-token' }]);
}

it('passes Redocly’s recommended rules with both documents', async () => {
  const env = { REDOCLY_TELEMETRY: 'off', REDOCLY_SUPPRESS_UPDATE_NOTICE: 'true' };
  const totalsOf = async (api) =>
    JSON.parse(await run(tool('redocly'), ['lint', api, '--format=json'], { env })).totals;
  const clean = { errors: 0, warnings: 0, ignored: 0 };
  expect([await totalsOf('server'), await totalsOf('wallet')]).toEqual([clean, clean]);
});

const generate = (...options) => ['java', '-jar', GENERATOR, 'generate', '-i', SPEC, ...options];

/** Compiles a folder, with axios at hand and the types of Node that `typesFrom` has installed. */
function compile(cwd, typesFrom) {
  const compilerOptions = {
    strict: true,
    target: 'es2022',
    module: 'node16',
    skipLibCheck: true,
    types: ['node'],
    typeRoots: [join(typesFrom, 'node_modules/@types')],
  };
  writeFileSync(join(cwd, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  symlinkSync(join(__dirname, 'node_modules'), join(cwd, 'node_modules'));
  return run(tool('tsc'), [], { cwd });
}

it('plays through a generated TypeScript client', async () => {
  const [inFolder, cwd] = folderWith('play.ts');
  await inFolder(tool('openapi-ts'), '-i', SPEC, '-o', 'ventuno');
  await compile(cwd, ROOT);
  await expectPlays(cwd, process.execPath, 'play.js');
});

it('plays through the same client on axios', async () => {
  const [inFolder, cwd] = folderWith('play.ts');
  const example = join(cwd, 'play.ts');
  writeFileSync(example, readFileSync(example, 'utf8').replace('baseUrl', 'baseURL'));
  await inFolder(tool('openapi-ts'), '-i', SPEC, '-o', 'ventuno', '-c', '@hey-api/client-axios');
  await compile(cwd, ROOT);
  await expectPlays(cwd, process.execPath, 'play.js');
});

it('plays through OpenAPI Generator’s axios client', async () => {
  const [inFolder, cwd] = folderWith('play-axios.ts');
  await inFolder(...generate('-g', 'typescript-axios', '-o', 'ventuno'));
  // It deletes a URL's `search`, which is optional only in older types of Node.
  await compile(cwd, __dirname);
  await expectPlays(cwd, process.execPath, 'play-axios.js');
});

it('plays through a generated Python client', async () => {
  const [inFolder, cwd] = folderWith('play.py');
  await inFolder(...generate('-g', 'python', '--package-name', 'ventuno', '-o', '.'));
  // Debian's own interpreter, which sees Debian's libraries.
  await expectPlays(cwd, '/usr/bin/python3', 'play.py');
});

it('plays through a generated Java client', async () => {
  const [inFolder, cwd] = folderWith('Play.java');
  await inFolder(...generate('-g', 'java', '--library', 'native', '-o', '.'));
  const sources = readdirSync(join(cwd, 'src/main'), { recursive: true })
    .filter((file) => file.endsWith('.java'))
    .map((file) => join('src/main', file))
    .concat('Play.java', join(__dirname, 'JsonNullableModule.java'));
  // The generator's jar carries Jackson and the annotations that its clients use.
  const libraries = ['-cp', `classes:${GENERATOR}`];
  await inFolder('javac', ...libraries, '-encoding', 'UTF-8', '-d', 'classes', ...sources);
  await expectPlays(cwd, 'java', ...libraries, 'Play');
});
