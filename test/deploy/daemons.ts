import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { ROOT } from '../sdk/tools';
import { eventually } from '../support/client';
import { scratchFolder } from '../support/database';
import { freePort } from '../support/ports';
import { urlWith } from './support';

export const UNPRIVILEGED = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};

function isListening(port) {
  const socket = connect(port, '127.0.0.1');
  const opened = once(socket, 'connect').then(
    () => true,
    () => false,
  );
  return opened.finally(() => socket.destroy());
}

/** Starts a program, waits for its port, and stops it with the site. Gives a way to stop it sooner. */
export async function startDaemon(site, port, [program, ...args], options) {
  const child = spawn(program, args, {
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: true,
    ...options,
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  await once(child, 'spawn');
  let isRunning = true;
  const closed = once(child, 'close').then(() => (isRunning = false));
  // Its whole group, since npx does not pass a signal on to the program that it runs.
  const stop = () => isRunning && process.kill(-child.pid, 'SIGTERM') && closed;
  site.afterwards(stop);
  await eventually(() => {
    if (!isRunning) throw new Error(`${program} did not start: ${output}`);
    return isListening(port);
  }, 60);
  return stop;
}

/** A folder with these files, in which an unprivileged program can work. */
function homeWith(site, files) {
  const folder = scratchFolder();
  site.afterwards(() => rmSync(folder, { recursive: true }));
  chmodSync(folder, 0o777);
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

/** nginx with docker/nginx.conf. Only addresses, paths and the number of workers are changed. */
export function startProxy(site, servers) {
  const configuration = readFileSync(join(ROOT, 'docker/nginx.conf'), 'utf8')
    .replace(/server server-1:3000(.*)\n.*server-2.*/, (_, options) =>
      servers.map(({ url }) => `server ${new URL(url).host}${options}`).join('\n'),
    )
    .replace('/dev/stdout', 'failures.log')
    .replace('worker_processes auto', 'worker_processes 2');
  return startNginx(site, configuration);
}

/** nginx with a configuration that listens on 8080. It gets a free port and a folder of its own. */
export async function startNginx(site, text) {
  const port = await freePort();
  const paths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path ${kind};`,
  );
  const configuration = text
    .replace('listen 8080', `listen 127.0.0.1:${port}`)
    .replace('http {', `http { ${paths.join(' ')}`);
  const home = homeWith(site, { 'nginx.conf': configuration });
  const options = [
    '-p',
    home,
    '-c',
    'nginx.conf',
    '-e',
    'errors.log',
    '-g',
    'daemon off; pid pid;',
  ];
  await startDaemon(site, port, ['/usr/sbin/nginx', ...options], UNPRIVILEGED);
  const logs = () =>
    ['errors.log', 'failures.log'].map((name) => readFileSync(join(home, name), 'utf8')).join('');
  return { url: `http://127.0.0.1:${port}`, logs };
}

/** PgBouncer in transaction mode, with fewer connections than the servers will open to it. */
export async function startPooler(site, env, role) {
  const port = await freePort();
  const database = new URL(env.DATABASE_URL);
  const home = homeWith(site, {
    users: `"${role.name}" "${role.password}"\n`,
    'pgbouncer.ini': [
      '[databases]',
      `* = host=${database.hostname} port=${database.port || 5432}`,
      '[pgbouncer]',
      'listen_addr = 127.0.0.1',
      `listen_port = ${port}`,
      'unix_socket_dir =',
      'auth_type = scram-sha-256',
      'auth_file = users',
      'pool_mode = transaction',
      'default_pool_size = 5',
    ].join('\n'),
  });
  const command = ['/usr/sbin/pgbouncer', 'pgbouncer.ini'];
  await startDaemon(site, port, command, { cwd: home, ...UNPRIVILEGED });
  const url = urlWith(env.DATABASE_URL, { hostname: '127.0.0.1', port });
  return role.on({ ...env, DATABASE_URL: url });
}
