import { pipeline } from 'node:stream/promises';
import { type Command, Option } from 'commander';
import { type BatteryResult, runBattery } from '../game/analysis';
import { RULE_RANGES } from '../game/engine';
import { UsageError } from '../infra/common';
import { freshShoe, freshShoes, rawBytes } from '../lab';
import { startProgress } from './progress';
import { wholeNumber } from './whole-number';

/** With this many shoes, a shuffle that had only a 32-bit seed would repeat about ten of them. */
const DEFAULT_SHOES = 300_000;

const decksOption = () =>
  new Option('--decks <n>', 'decks in a shoe')
    .argParser(wholeNumber(RULE_RANGES.decks.min, RULE_RANGES.decks.max))
    .default(1);

const countOption = (unit: string) =>
  new Option('--count <n>', `how many ${unit}`)
    .argParser(wholeNumber(1, Number.MAX_SAFE_INTEGER))
    .default(Infinity, 'until the reader stops');

export function addCommand(program: Command): void {
  const rng = program.command('rng').description('sample and test the production shuffle');
  rng
    .command('bytes')
    .description('write the raw random bytes, as for: ventuno rng bytes | dieharder -a -g 200')
    .addOption(countOption('bytes'))
    .action(writeBytes);
  rng
    .command('shoes')
    .description('write whole shuffled shoes, one on each line')
    .addOption(countOption('shoes'))
    .addOption(decksOption())
    .option('--json', 'write each line as a JSON array')
    .action(writeShoes);
  rng
    .command('test')
    .description('run five statistical tests, at 99% confidence; exits with 1 if one fails')
    .option('--shoes <n>', 'how many shoes', wholeNumber(1000, 10_000_000), DEFAULT_SHOES)
    .addOption(decksOption())
    .option('--json', 'print the result as JSON')
    .action(testShuffle);
}

async function writeBytes({ count }: { count: number }, command: Command): Promise<void> {
  if (process.stdout.isTTY)
    command.error('These bytes are not text: send them to a pipe or a file.');
  await writeOut(rawBytes(count));
}

async function writeShoes(options: { count: number; decks: number; json?: true }): Promise<void> {
  function* lines() {
    for (const cards of freshShoes(options.decks, options.count)) {
      yield `${options.json ? JSON.stringify(cards) : cards.join(' ')}\n`;
    }
  }
  await writeOut(lines());
}

async function writeOut(chunks: Iterable<string> | AsyncIterable<Uint8Array>): Promise<void> {
  try {
    await pipeline(chunks, process.stdout);
  } catch (error) {
    const { code, syscall, message } = error as NodeJS.ErrnoException;
    if (syscall !== 'write') throw error;
    // An endless stream ends when its reader closes the pipe, so that is not an error.
    if (code !== 'EPIPE' && code !== 'ECONNRESET') {
      throw new UsageError(`The output could not be written: ${message}`);
    }
  }
}

function testShuffle(options: { shoes: number; decks: number; json?: true }): void {
  const progress = startProgress(options.shoes, 'shoes');
  const shuffle = () => {
    progress.advance();
    return freshShoe(options.decks);
  };
  const result = runBattery(shuffle, options.decks, options.shoes);
  progress.stop();
  console.log(options.json ? JSON.stringify(result, null, 2) : textOf(result));
  if (!result.ok) process.exitCode = 1;
}

function textOf({ shoes, decks, confidencePercent, tests, ok }: BatteryResult): string {
  const row = (name: string, statistic: string, pValue: string, verdict: string) =>
    `${name.padEnd(26)}${statistic.padStart(12)}${pValue.padStart(10)}  ${verdict}`;
  return [
    `${shoes.toLocaleString('en')} shoes of ${decks} ${decks === 1 ? 'deck' : 'decks'}`,
    '',
    row('Test', 'Statistic', 'p-value', 'Result'),
    ...tests.map((test) =>
      row(test.name, test.statistic.toFixed(2), test.pValue.toFixed(4), test.ok ? 'pass' : 'FAIL'),
    ),
    '',
    ok
      ? `The shuffle passes at ${confidencePercent}%.`
      : `The shuffle FAILS at ${confidencePercent}%. A fair shuffle fails in one run of a hundred.`,
    ...(shoes < DEFAULT_SHOES ? ['This is too few shoes to rule out a 32-bit seed.'] : []),
  ].join('\n');
}
