import { setFlagsFromString } from 'node:v8';
import type { Command } from 'commander';
import { createLogger, Settings } from '../infra/config';
import { type DemoKeys, startServer } from '../server';

export function addCommand(program: Command): void {
  program
    .command('serve')
    .description('migrate the database and serve; settings come from the environment')
    .action(serve);
}

async function serve(): Promise<void> {
  // On a large machine V8 lets the heap reach four times what is live before it collects.
  setFlagsFromString('--heap-growing-percent=50');
  const settings = new Settings();
  const log = createLogger(settings.logLevel);
  const server = await startServer(settings, log);
  const stopped = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));

  if (server.demoKeys) console.log(welcome(settings.publicUrl, server.demoKeys));
  log.info({ url: settings.publicUrl }, 'listening');
  log.info({ signal: await stopped }, 'stopping');
  await server.stop();
}

const welcome = (url: string, keys: DemoKeys): string => `
Ventuno is serving a demo with play money.

  Play          ${url}/play
  Console       ${url}/console
  API docs      ${url}/docs

  Operator key  ${keys.operator}
  Auditor key   ${keys.auditor}

  curl -s ${url}/demo/sessions -H 'Content-Type: application/json' -d '{"tableId":"six-deck"}'
`;
