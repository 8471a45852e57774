// Runs the built program as its users do.
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { freePort } = require('./ports');

const MAIN = path.join(__dirname, '../../dist/src/cli/main.js');
const SECRET = 'a secret for tests, and for nothing else';

/** Settings for a database, with the rate limit off. */
const settingsFor = (url, more) => ({
  DATABASE_URL: url,
  VENTUNO_SECRET: SECRET,
  VENTUNO_RATE_LIMIT: '0',
  ...more,
});

/** `PROGRAM` names another release's build, for a benchmark to compare with. */
function launch(args, { PROGRAM = MAIN, ...env }, stdout = 'pipe') {
  const child = spawn(process.execPath, [PROGRAM, ...args], {
    env: { PATH: process.env.PATH, ...env },
    stdio: ['ignore', stdout, 'pipe'],
  });
  const output = { stdout: '', stderr: '' };
  child.stdout?.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  return { child, output, ended: once(child, 'close').then(([status]) => ({ status, ...output })) };
}

/** Gives `{ status, stdout, stderr }`. */
const ventuno = (args, env = {}) => launch(args, env).ended;

async function createKey(env, operator, role) {
  const { status, stdout, stderr } = await ventuno(
    ['keys', 'create', '--operator', operator, '--role', role],
    env,
  );
  if (status !== 0) throw new Error(stderr);
  return stdout.trim();
}

/** A server process. `stdout` may be a file descriptor, to keep a long run's log out of memory. */
async function spawnServer(env, { stdout, args = ['serve'] } = {}) {
  const port = env.PORT ?? String(await freePort());
  const url = `http://127.0.0.1:${port}`;
  const { child, output, ended } = launch(args, { ...env, PORT: port }, stdout);
  const isUp = () =>
    fetch(`${url}/health/live`).then(
      (reply) => reply.ok,
      () => false,
    );
  while (!(await isUp())) {
    if (child.exitCode !== null) throw new Error(`the server did not start: ${output.stderr}`);
    await sleep(50);
  }
  const signal = (name) => {
    child.kill(name);
    return ended;
  };
  return {
    url,
    pid: child.pid,
    output,
    stop: () => signal('SIGTERM'),
    kill: () => signal('SIGKILL'),
    /** A new process on the same port, once this one has gone. */
    respawn: () => spawnServer({ ...env, PORT: port }, { stdout, args }),
  };
}

module.exports = { MAIN, SECRET, settingsFor, ventuno, createKey, spawnServer };
