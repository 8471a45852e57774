import type { Command } from 'commander';
import { analyzeFully } from '../game/analysis';
import { rulesFrom } from '../lab';
import { gameArgument } from './game-argument';
import { analysisText } from './game-text';

export function addCommand(program: Command): void {
  program
    .command('analyze')
    .description("compute a game's exact return and its strategy chart")
    .addArgument(gameArgument())
    .option('--json', 'print the result as JSON')
    .action(async (game: string, options: { json?: true }) => {
      const analysis = analyzeFully(await rulesFrom(game));
      console.log(options.json ? JSON.stringify(analysis, null, 2) : analysisText(analysis));
    });
}
