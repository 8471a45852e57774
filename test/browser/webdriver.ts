// Just enough of two protocols to open a page and click on it: Playwright drives only its own builds of these browsers.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { WebSocket } from 'ws';
import { eventually } from '../support/client';
import { scratchFolder } from '../support/database';
import { freePort } from '../support/ports';

const clickAt = ({ x, y }) => [
  {
    type: 'pointer',
    id: 'mouse',
    actions: [
      { type: 'pointerMove', x: Math.round(x), y: Math.round(y) },
      { type: 'pointerDown', button: 0 },
      { type: 'pointerUp', button: 0 },
    ],
  },
];

/** In a home of its own, and a process group that is ended as one. */
function launch(command, argsIn, env = {}) {
  const home = scratchFolder();
  const child = spawn(command, argsIn(home), {
    env: { PATH: process.env.PATH, HOME: home, ...env },
    stdio: 'ignore',
    detached: true,
  });
  return async () => {
    process.kill(-child.pid, 'SIGKILL');
    await once(child, 'exit');
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  };
}

/** Over WebDriver BiDi, which Firefox speaks without a driver. */
export async function openFirefox() {
  const port = await freePort();
  const close = launch('firefox-esr', (home) => {
    // It asks for no name but a loopback one, and so calls none of its maker's services.
    writeFileSync(join(home, 'user.js'), 'user_pref("network.dns.disabled", true);');
    return ['--headless', '--no-remote', '--profile', home, '--remote-debugging-port', `${port}`];
  });
  const socket = await eventually(() => {
    const attempt = new WebSocket(`ws://127.0.0.1:${port}/session`);
    return once(attempt, 'open').then(
      () => attempt,
      () => null,
    );
  }, 90);
  let count = 0;
  const send = async (method, params) => {
    socket.send(JSON.stringify({ id: ++count, method, params }));
    const { result, error, message } = JSON.parse((await once(socket, 'message'))[0]);
    if (error) throw new Error(message);
    return result;
  };
  await send('session.new', { capabilities: {} });
  const [{ context }] = (await send('browsingContext.getTree', {})).contexts;
  return {
    close,
    goto: (url) => send('browsingContext.navigate', { context, url, wait: 'complete' }),
    click: (point) => send('input.performActions', { context, actions: clickAt(point) }),
    async evaluate(code) {
      const expression = `JSON.stringify(${code} ?? null)`;
      const { result } = await send('script.evaluate', {
        expression,
        target: { context },
        awaitPromise: false,
      });
      return JSON.parse(result.value);
    },
  };
}

/** Over classic WebDriver, on a display of its own. */
export async function openWebKit() {
  const port = await freePort();
  const close = launch('xvfb-run', () => [
    '--auto-servernum',
    'WebKitWebDriver',
    '--host=127.0.0.1',
    `--port=${port}`,
  ]);
  const send = async (path, body) => {
    const response = await fetch(
      `http://127.0.0.1:${port}${path}`,
      body && { method: 'POST', body: JSON.stringify(body) },
    );
    const { value } = await response.json();
    if (!response.ok) throw new Error(value.message);
    return value;
  };
  await eventually(() => send('/status').catch(() => null));
  const session = `/session/${(await send('/session', { capabilities: {} })).sessionId}`;
  return {
    close,
    goto: (url) => send(`${session}/url`, { url }),
    click: (point) => send(`${session}/actions`, { actions: clickAt(point) }),
    evaluate: (code) => send(`${session}/execute/sync`, { script: `return ${code}`, args: [] }),
  };
}
