import { setFlagsFromString } from 'node:v8';
import { createLogger, type Settings } from '../infra/config';
import { type DemoKeys, type Server, startServer } from '../server';

/** Serves until a signal comes. `welcome` gives the text to print if the server has the demo. */
export async function runServer(
  settings: Settings,
  welcome: (keys: DemoKeys, server: Server) => string | Promise<string>,
): Promise<void> {
  // On a large machine V8 lets the heap reach four times what is live before it collects.
  setFlagsFromString('--heap-growing-percent=50');
  const log = createLogger(settings.logLevel);
  const server = await startServer(settings, log);
  try {
    const stopped = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));
    if (server.demoKeys) console.log(await welcome(server.demoKeys, server));
    log.info({ url: settings.publicUrl }, 'listening');
    log.info({ signal: await stopped }, 'stopping');
  } finally {
    await server.stop();
  }
}

export const demoGuide = (url: string, keys: DemoKeys): string => `
  Play          ${url}/play
  Console       ${url}/console
  API docs      ${url}/docs

  Operator key  ${keys.operator}
  Auditor key   ${keys.auditor}

  curl -s ${url}/demo/sessions -H 'Content-Type: application/json' -d '{"tableId":"six-deck"}'
`;
