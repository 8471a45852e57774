import type { Command } from 'commander';
import { gameArgument } from './game-argument';
import { analysisText } from './game-text';

export function addAnalyze(program: Command): void {
  program
    .command('analyze')
    .description("compute a game's exact return and its strategy chart")
    .addArgument(gameArgument())
    .option('--json', 'print the result as JSON')
    .action(async (game: string, options: { json?: true }) => {
      const { rulesFrom } = await import('../lab/game-source.js');
      const { analyze } = await import('../analysis/analyze.js');
      const analysis = analyze(await rulesFrom(game));
      console.log(options.json ? JSON.stringify(analysis, null, 2) : analysisText(analysis));
    });
}
