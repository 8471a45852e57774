import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DECK } from '../../src/game/engine/card';
import { BUILT_IN_GAMES } from '../../src/game/engine/games';
import { packagePath } from '../../src/infra/common/package-root';
import { summarizeSamples } from '../../src/game/analysis/simulation';
import { scratchFolder } from '../support/database';

const folder = scratchFolder();
const program = packagePath('dist/src/cli/main.js');
const ventuno = (line, encoding = 'utf8') =>
  spawnSync(process.execPath, [program, ...line.split(' ')], { encoding });

describe('ventuno analyze', () => {
  it.each(BUILT_IN_GAMES)('prints what the manual says of $id', ({ id }) => {
    const { stdout, status } = ventuno(`analyze ${id}`);
    const [figures, chart] = stdout.split('\n\n');
    const manual = readFileSync(packagePath('docs/reference/returns.md'), 'utf8');
    expect(status).toBe(0);
    expect(figures.match(/\d+\.\d{4}/g)).toHaveLength(5);
    for (const figure of figures.match(/\d+\.\d{4}/g)) expect(manual).toContain(figure);
    expect(`${chart}\n`).toBe(readFileSync(packagePath(`test/vectors/charts/${id}.txt`), 'utf8'));
  });

  it('prints JSON', () => {
    const analysis = JSON.parse(ventuno('analyze single-deck --json').stdout);
    expect(analysis.houseEdgePercent).toBe(0.4451);
    const cell = { hand: 'hard', value: 11, upCard: 11, action: 'double', fallback: 'hit' };
    expect(analysis.strategy).toContainEqual(cell);
  });
});

describe('ventuno simulate', () => {
  it('gives one result for one seed on any number of threads', () => {
    const run = (flags) => ventuno(`simulate single-deck --rounds 120_001 --json ${flags}`);
    const { stdout, stderr, status } = run('--seed a --threads 1');
    expect({ stderr, status }).toEqual({ stderr: '', status: 0 });
    expect(JSON.parse(stdout)).toMatchObject({ rounds: 120_001, exactRtpPercent: 99.5549 });
    expect(run('--seed a --threads 2').stdout).toBe(stdout);
    expect(JSON.parse(run('--seed b').stdout).rtpPercent).not.toBe(JSON.parse(stdout).rtpPercent);
  });

  it('disagrees when the exact return is outside the interval', () => {
    const tallies = [{ rounds: 1e6, staked: 1.1e6, net: -1e4, squared: 1e6 }];
    const exact = { rtpPercent: 99.5, standardDeviation: 1, sideBets: [] };
    expect(summarizeSamples(tallies, exact, 99.3)).toMatchObject({ rtpPercent: 99, agrees: true });
    expect(summarizeSamples(tallies, exact, 99.4).agrees).toBe(false);
  });

  it('disagrees when only a side bet does', () => {
    const exact = (rtpPercent) => ({
      rtpPercent: 99,
      standardDeviation: 1,
      sideBets: [{ kind: 'pair', rtpPercent, standardDeviation: 4 }],
    });
    const tallies = [{ rounds: 1e6, staked: 1e6, net: -1e4, squared: 1e6, sideBetNets: [-6e4] }];
    expect([95.3, 95.4].map((rtp) => summarizeSamples(tallies, exact(rtp), 99).agrees)).toEqual([
      true,
      false,
    ]);
  });

  it('agrees with the exact returns of the side bets in the manual’s game', () => {
    const manual = readFileSync(packagePath('docs/reference/rules.md'), 'utf8');
    const file = join(folder, 'game.json');
    writeFileSync(file, /```json\n([^`]*)```/.exec(manual)[1]);
    const [, ...printed] = ventuno(`analyze ${file}`).stdout.split('\n\n');
    const expected = readFileSync(packagePath('test/vectors/charts/side-bets.txt'), 'utf8');
    expect(printed.slice(0, 2).join('\n\n')).toBe(expected.trimEnd());

    const { stdout, status } = ventuno(`simulate ${file} --rounds 200000 --seed a --json`);
    expect(status).toBe(0);
    expect(JSON.parse(stdout).sideBets).toMatchObject([
      { kind: 'pair', exactRtpPercent: 93.8907, agrees: true },
      { kind: 'poker', exactRtpPercent: 95.379, agrees: true },
    ]);
  });
});

describe('ventuno rng', () => {
  it('writes as many fresh bytes as asked', () => {
    const run = () => ventuno('rng bytes --count 70001', 'buffer').stdout;
    const bytes = run();
    expect(bytes).toHaveLength(70_001);
    expect(new Set(bytes).size).toBe(256);
    expect(bytes.equals(run())).toBe(false);
  });

  it('writes many bytes with threads, and repeats no part of them', () => {
    const count = 5_000_001;
    const { stdout } = spawnSync(
      process.execPath,
      [program, 'rng', 'bytes', '--count', `${count}`],
      { maxBuffer: 2 * count },
    );
    expect(stdout).toHaveLength(count);
    const starts = Array.from({ length: count >> 10 }, (_, kib) =>
      stdout.toString('hex', 1024 * kib, 1024 * kib + 16),
    );
    expect(new Set(starts).size).toBe(starts.length);
  });

  it('writes whole shoes', () => {
    const lines = ventuno('rng shoes --count 3 --decks 2').stdout.trimEnd().split('\n');
    expect(new Set(lines).size).toBe(3);
    for (const line of lines) expect(line.split(' ').sort()).toEqual([...DECK, ...DECK].sort());
    expect(JSON.parse(ventuno('rng shoes --count 1 --json').stdout)).toHaveLength(52);
  });

  it.each(['bytes', 'shoes'])('ends its %s quietly when the reader leaves', async (kind) => {
    const child = spawn(process.execPath, [program, 'rng', kind]);
    await once(child.stdout, 'data');
    child.stdout.destroy();
    expect(await once(child, 'exit')).toEqual([0, null]);
  });

  it('names an output that cannot be written', () => {
    const readOnly = openSync(program, 'r');
    const { stderr, status } = spawnSync(process.execPath, [program, 'rng', 'shoes'], {
      stdio: ['ignore', readOnly, 'pipe'],
    });
    closeSync(readOnly);
    expect(String(stderr)).toMatch(/^The output could not be written: [^\n]+\n$/);
    expect(status).toBe(2);
  });

  it('runs the battery, and exits by its verdict', () => {
    const { stdout, status } = ventuno('rng test --shoes 2000 --json');
    const { tests, ok } = JSON.parse(stdout);
    expect(tests).toHaveLength(5);
    // Fresh seeds fail one run in a hundred, but never by this much.
    for (const { pValue } of tests) expect(pValue).toBeGreaterThan(1e-8);
    expect(status).toBe(ok ? 0 : 1);
  });
});

it.each([
  ['analyze sixdeck', 'six-deck, single-deck, spade-bonus'],
  ['simulate six-deck --rounds 0', '--rounds'],
  ['simulate six-deck --threads 1.5', '--threads'],
  ['rng shoes --decks 9', 'from 1 to 8'],
  ['rng test --shoes 10', '--shoes'],
])('refuses "%s" with exit code 2', (line, cause) => {
  const { stdout, stderr, status } = ventuno(line);
  expect({ stdout, status }).toEqual({ stdout: '', status: 2 });
  expect(stderr).toContain(cause);
});
