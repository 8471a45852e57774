import type { Command } from 'commander';
import { Settings } from '../infra/config';
import { demoGuide, runServer } from './run-server';

export function addCommand(program: Command): void {
  program
    .command('serve')
    .description('migrate the database and serve; settings come from the environment')
    .action(serve);
}

function serve(): Promise<void> {
  const settings = new Settings();
  return runServer(
    settings,
    (keys) =>
      `\nVentuno is serving a demo with play money.\n${demoGuide(settings.publicUrl, keys)}`,
  );
}
