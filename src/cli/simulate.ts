import { randomBytes } from 'node:crypto';
import { availableParallelism } from 'node:os';
import type { Command } from 'commander';
import { printable } from '../infra/common';
import { rulesFrom, simulate } from '../lab';
import { gameArgument } from './game-argument';
import { simulationText } from './game-text';
import { startProgress } from './progress';
import { wholeNumber } from './whole-number';

interface Options {
  rounds: number;
  seed?: string;
  threads?: number;
  json?: true;
}

export function addCommand(program: Command): void {
  program
    .command('simulate')
    .description(
      'play a game on the real engine; exits with 1 if the result does not fit the exact return',
    )
    .addArgument(gameArgument())
    .option('--rounds <n>', 'how many rounds', wholeNumber(1, 1e11), 1_000_000)
    .option('--seed <text>', 'the seed of a run to repeat (default: a new seed)')
    .option('--threads <n>', 'how many threads (default: one for each core)', wholeNumber(1, 256))
    .option('--json', 'print the result as JSON')
    .action(run);
}

async function run(game: string, options: Options): Promise<void> {
  const rules = await rulesFrom(game);
  const {
    rounds,
    seed = randomBytes(8).toString('hex'),
    threads = availableParallelism(),
  } = options;
  const progress = startProgress(rounds, 'rounds');
  const result = await simulate({ rules, rounds, seed, threads }, progress.advance).finally(
    progress.stop,
  );
  console.log(
    options.json
      ? JSON.stringify({ seed, ...result }, null, 2)
      : simulationText(result, printable(seed)),
  );
  if (!result.agrees) process.exitCode = 1;
}
