import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { ROOT, run, tool, useFolders } from '../sdk/tools';
import { Operator } from '../support/client';
import { freePort } from '../support/ports';
import { pgTool, query, startCluster } from '../support/postgres';
import { SECRET } from '../support/program';
import { startDaemon, startProxy, UNPRIVILEGED } from './daemons';
import { followDockerfile } from './dockerfile';
import { expectDemoRound, expectPages } from './installed';
import { urlWith, useSite } from './support';

const yaml = createRequire(tool('yaml'))('yaml');
const site = useSite();
const newFolder = useFolders();

const SECRETS = {
  VENTUNO_SECRET: SECRET,
  VENTUNO_OWNER_PASSWORD: 'owner',
  VENTUNO_SERVER_PASSWORD: 'server',
};

/** The compose file's services, with their variables filled in as Compose does it. */
function composedServices() {
  const text = readFileSync(join(ROOT, 'docker/compose.yaml'), 'utf8').replace(
    /\$\{(\w+):([?-])([^}]*)\}/g,
    (_, name, sign, fallback) => (sign === '?' ? SECRETS[name] : fallback),
  );
  return yaml.parse(text, { merge: true }).services;
}

it('lints the Dockerfile and the compose file', async () => {
  expect(await run(tool('dockerfile-utils'), ['lint', 'docker/Dockerfile'])).toBe('');
  await run(tool('dclint'), [
    'docker/compose.yaml',
    '--config',
    'test/deploy/dclint.json',
    '--max-warnings',
    '0',
  ]);
});

it('rotates the log of every service', () => {
  for (const { logging } of Object.values(composedServices()))
    expect(Object.keys(logging.options)).toEqual(['max-size', 'max-file']);
});

describe('the image’s steps, followed without Docker', () => {
  let image;
  beforeAll(async () => (image = await followDockerfile(newFolder)));

  /** A container's process, on loopback since it has no network of its own. */
  const inImage = (env) => ({
    cwd: image.folder,
    env: { PATH: process.env.PATH, ...image.env, ...env, HOST: '127.0.0.1' },
    ...(UNPRIVILEGED.uid && image.user),
  });
  const exec = ([program, ...args], env) => run(program, args, inImage(env));

  async function serve(settings) {
    const env = { ...settings, PORT: String(await freePort()) };
    const stop = await startDaemon(
      site,
      env.PORT,
      [...image.ENTRYPOINT, ...image.CMD],
      inImage(env),
    );
    return { url: `http://127.0.0.1:${env.PORT}`, env, stop };
  }

  it('leave out root, the sources and the tools that built it', () => {
    expect(image.user.uid).toBeGreaterThan(0);
    const unwanted = ['src', 'node_modules/vite', 'node_modules/jest'];
    expect(unwanted.filter((path) => existsSync(join(image.folder, path)))).toEqual([]);
  });

  it('serve the demo only when told that this is not production', async () => {
    await expect(serve({})).rejects.toThrow('DATABASE_URL is not set');
    const { url, stop } = await serve({ NODE_ENV: 'development' });
    await expectDemoRound(url);
    await stop();
  });

  it('serve as the compose file sets them up, healthy for as long as the database is', async () => {
    const services = composedServices();
    const cluster = await startCluster({ fsync: 'off' });
    site.afterwards(cluster.remove);
    const { hostname, port } = new URL(cluster.url);
    const local = ({ environment }) => ({
      ...environment,
      DATABASE_URL: urlWith(environment.DATABASE_URL, { hostname, port }),
    });

    const owner = services.postgres.environment.POSTGRES_USER;
    await query(cluster.url, `CREATE ROLE ${owner} LOGIN SUPERUSER`);
    await query(cluster.url, `CREATE DATABASE ${owner} OWNER ${owner}`);
    const script = ['-v', 'ON_ERROR_STOP=1', '-f', join(ROOT, 'docker/server-role.sql')];
    await run(pgTool('psql'), [...script, cluster.url], { env: services.postgres.environment });
    await exec([...image.ENTRYPOINT, ...services.migrate.command], local(services.migrate));

    const servers = [];
    for (const name of ['server-1', 'server-2']) {
      const metrics = { VENTUNO_METRICS_HOST: '127.0.0.1', VENTUNO_METRICS_PORT: await freePort() };
      servers.push(await serve({ ...local(services[name]), ...metrics }));
    }
    const [{ env }] = servers;
    const { url } = await startProxy(site, servers);
    const create = 'keys create --operator acme --role operator'.split(' ');
    const operator = new Operator(url, (await exec([...image.ENTRYPOINT, ...create], env)).trim());
    const player = await operator.seat(await operator.createTable());

    expect(await player.play()).toMatchObject({ status: 'settled' });
    await exec(image.HEALTHCHECK, env);
    await expectPages(url);
    cluster.crash();
    await expect(exec(image.HEALTHCHECK, env)).rejects.toThrow();
  });
});
