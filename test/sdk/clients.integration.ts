import { copyFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { useCasino } from '../support/casino';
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
  const env = { VENTUNO_URL: casino.url, VENTUNO_KEY: casino.operator.credential };
  return [(program, ...args) => run(program, args, { cwd, env }), cwd];
}

/** What an example printed must be what the server did. */
async function expectPlayed(printed) {
  const roundId = /^round (\S+)/.exec(printed)?.[1];
  const { record } = await casino.operator.read(`/audit/rounds/${roundId}`);
  const [{ paid, staked }] = record.players;
  expect([record.status, staked]).toEqual(['settled', 500]);
  expect(printed.split('\n')).toEqual([
    `round ${roundId} paid ${paid}, balance ${9500 + paid}`,
    'refused: insufficient_funds',
    'verified',
    '',
  ]);
}

it('passes Redocly’s recommended rules with both documents', async () => {
  const env = { REDOCLY_TELEMETRY: 'off', REDOCLY_SUPPRESS_UPDATE_NOTICE: 'true' };
  const totalsOf = async (api) =>
    JSON.parse(await run(tool('redocly'), ['lint', api, '--format=json'], { env })).totals;
  const clean = { errors: 0, warnings: 0, ignored: 0 };
  expect([await totalsOf('server'), await totalsOf('wallet')]).toEqual([clean, clean]);
});

it('plays through a generated TypeScript client', async () => {
  const [inFolder, cwd] = folderWith('play.ts');
  const compilerOptions = {
    strict: true,
    target: 'es2022',
    module: 'node16',
    skipLibCheck: true,
    types: ['node'],
    typeRoots: [join(ROOT, 'node_modules/@types')],
  };
  writeFileSync(join(cwd, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  await inFolder(tool('openapi-ts'), '-i', SPEC, '-o', 'ventuno');
  await inFolder(tool('tsc'));
  await expectPlayed(await inFolder(process.execPath, 'play.js'));
});

const generate = (...options) => ['java', '-jar', GENERATOR, 'generate', '-i', SPEC, ...options];

it('plays through a generated Python client', async () => {
  const [inFolder] = folderWith('play.py');
  await inFolder(...generate('-g', 'python', '--package-name', 'ventuno', '-o', '.'));
  // Debian's own interpreter, which sees Debian's libraries.
  await expectPlayed(await inFolder('/usr/bin/python3', 'play.py'));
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
  await expectPlayed(await inFolder('java', ...libraries, 'Play'));
});
