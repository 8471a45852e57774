import { copyFileSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Auditor } from '../support/auditor';
import { useCasino } from '../support/casino';
import { ok } from '../support/client';
import { connect, OPENING, openWallet } from '../wallet/outside';
import { relayWithAddedFields } from './later-release';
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
async function expectRound(play, operator, url, wallet = undefined) {
  await fillLobby(operator, wallet ? 0 : OPENING);
  const printed = await play({ VENTUNO_URL: url, VENTUNO_KEY: operator.credential });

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

/** Checks the reply that a client read and saved again against the log. */
async function verifyReceipt(cwd, operator) {
  const auditor = await Auditor.of(operator.auditor);
  const receipts = readFileSync(join(cwd, 'receipt.json'));
  const { log } = await auditor.fetch();
  return auditor.verify({ log, receipts }).finally(() => auditor.remove());
}

/**
 * Runs an example on the built-in wallet. Then runs it on an operator's own wallet that takes no
 * credit, with unknown fields in every object of every reply.
 */
async function expectPlays([cwd, program, ...args], { savesReceipt = false } = {}) {
  const play = (env) => run(program, args, { cwd, env });
  const first = await casino.newOperator();
  await expectRound(play, first, casino.url);
  if (savesReceipt)
    expect(await verifyReceipt(cwd, first)).toMatchObject({
      said: '',
      status: 0,
      receipts: { agreed: 1 },
    });

  const [operator, wallet] = [await casino.newOperator(), await openWallet()];
  await connect(casino, operator, wallet);
  wallet.fail({ type: 'credit' });
  const later = await relayWithAddedFields(casino.url);
  const roundId = await expectRound(play, operator, later.url, wallet).finally(later.close);
  expect(wallet.calls({ roundId, type: 'debit' })).toMatchObject([{ reference: 'casino-token' }]);
}

it('passes Redocly’s recommended rules with both documents', async () => {
  const env = { REDOCLY_TELEMETRY: 'off', REDOCLY_SUPPRESS_UPDATE_NOTICE: 'true' };
  const totalsOf = async (api) =>
    JSON.parse(await run(tool('redocly'), ['lint', api, '--format=json'], { env })).totals;
  const clean = { errors: 0, warnings: 0, ignored: 0 };
  expect([await totalsOf('server'), await totalsOf('wallet')]).toEqual([clean, clean]);
});

const generate = (...options) => ['java', '-jar', GENERATOR, 'generate', '-i', ...options];

/** Compiles a folder, with axios and the types of Node at hand. */
function compile(cwd) {
  const compilerOptions = {
    strict: true,
    target: 'es2022',
    module: 'node16',
    skipLibCheck: true,
    types: ['node'],
    typeRoots: [join(ROOT, 'node_modules/@types')],
  };
  writeFileSync(join(cwd, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  symlinkSync(join(__dirname, 'node_modules'), join(cwd, 'node_modules'));
  return run(tool('tsc'), [], { cwd });
}

it('plays through a generated TypeScript client', async () => {
  const [inFolder, cwd] = folderWith('play.ts');
  await inFolder(tool('openapi-ts'), '-i', SPEC, '-o', 'ventuno');
  await compile(cwd);
  await expectPlays([cwd, process.execPath, 'play.js']);
});

it('plays through the same client on axios', async () => {
  const [inFolder, cwd] = folderWith('play.ts');
  const example = join(cwd, 'play.ts');
  writeFileSync(example, readFileSync(example, 'utf8').replace('baseUrl', 'baseURL'));
  await inFolder(tool('openapi-ts'), '-i', SPEC, '-o', 'ventuno', '-c', '@hey-api/client-axios');
  await compile(cwd);
  await expectPlays([cwd, process.execPath, 'play.js']);
});

it('plays through OpenAPI Generator’s axios client', async () => {
  const [inFolder, cwd] = folderWith('play-axios.ts');
  await inFolder(...generate(SPEC, '-g', 'typescript-axios', '-o', 'ventuno'));
  await compile(cwd);
  await expectPlays([cwd, process.execPath, 'play-axios.js']);
});

it('plays through a generated Python client', async () => {
  const [inFolder, cwd] = folderWith('play.py');
  await inFolder(...generate(SPEC, '-g', 'python', '--package-name', 'ventuno', '-o', '.'));
  // Debian's own interpreter, which sees Debian's libraries.
  await expectPlays([cwd, '/usr/bin/python3', 'play.py'], { savesReceipt: true });
});

it('plays through a generated Java client', async () => {
  const [inFolder, cwd] = folderWith('Play.java');
  // This library makes a HashMap of each schema with `additionalProperties`, as the manual warns.
  const plain = await inFolder('jq', 'del(.components.schemas[].additionalProperties)', SPEC);
  writeFileSync(join(cwd, 'java.json'), plain);
  const options = ['--library', 'native', '-p', 'openApiNullable=false', '-o', '.'];
  await inFolder(...generate('java.json', '-g', 'java', ...options));
  const sources = readdirSync(join(cwd, 'src/main'), { recursive: true })
    .filter((file) => file.endsWith('.java'))
    .map((file) => join('src/main', file))
    .concat('Play.java');
  // The generator's jar carries Jackson and the annotations that its clients use.
  const libraries = ['-cp', `classes:${GENERATOR}`];
  await inFolder('javac', ...libraries, '-encoding', 'UTF-8', '-d', 'classes', ...sources);
  await expectPlays([cwd, 'java', ...libraries, 'Play'], { savesReceipt: true });
});

/** Builds `source` with a client from NSwag's defaults. Gives the command that runs the program. */
async function buildInCSharp(source) {
  const [inFolder, cwd] = folderWith('Play.csproj');
  copyFileSync(source, join(cwd, 'Play.cs'));
  const options = [`/input:${SPEC}`, '/namespace:Ventuno', '/output:Ventuno.cs'];
  await inFolder(tool('nswag'), 'openapi2csclient', '/runtime:Net100', ...options);
  // The project needs no package, so its own folder stands in for NuGet.
  await inFolder('dotnet', 'build', '--source', '.', '--disable-build-servers', '-o', 'out');
  return [cwd, 'dotnet', 'out/Play.dll'];
}

it('plays through NSwag’s C# client', async () => {
  const command = await buildInCSharp(join(ROOT, 'examples/sdk/Play.cs'));
  await expectPlays(command, { savesReceipt: true });
});

it('changes nothing that a C# client did not set', async () => {
  const [cwd, program, ...args] = await buildInCSharp(join(__dirname, 'Unset.cs'));
  const operator = await casino.newOperator();
  const table = await operator.createTable({ minRoundSeconds: 1, settings: ['sound'] });
  const player = await casino.seatFor(table, 'A 9 T', {}, operator);
  const env = {
    VENTUNO_URL: casino.url,
    VENTUNO_KEY: operator.credential,
    SESSION_TOKEN: player.credential,
  };
  await run(program, args, { cwd, env });

  expect(await operator.read('/operator')).toEqual({
    id: operator.name,
    status: 'closed',
    suspended: false,
    policy: { oneOpenRound: true, minRoundSeconds: 5 },
  });
  expect(await operator.read(`/tables/${table.id}`)).toEqual({
    ...table,
    status: 'closed',
    feltColour: '#123456',
    minRoundSeconds: 5,
    ownMinRoundSeconds: 1,
  });
  expect((await operator.read('/games/two-deck')).rules).toEqual({ ...table.rules, decks: 2 });
  expect((await verifyReceipt(cwd, operator)).said).toContain('An SDK seems to have saved it');
});
