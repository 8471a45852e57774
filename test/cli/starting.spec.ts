import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { Client as Postgres } from 'pg';
import { Client, eventually, ok, Operator, Player, verdict } from '../support/client';
import { describeOnPostgres, freshDatabase, scratchFolder } from '../support/database';
import { freePort } from '../support/ports';
import { query } from '../support/postgres';
import { createKey, settingsFor, spawnServer, ventuno } from '../support/program';

/** Exit 2, and one line that names the cause. */
const refusal = (cause) => ({
  status: 2,
  stdout: '',
  stderr: expect.stringMatching(new RegExp(`^[^\\n]*${cause}[^\\n]*\\n$`)),
});

it.each([
  [{ PORT: 'eighty' }, 'PORT'],
  [{ LOG_LEVEL: 'loud' }, 'LOG_LEVEL'],
  [{ VENTUNO_RATE_LIMIT: '-1' }, 'VENTUNO_RATE_LIMIT'],
  [{ VENTUNO_DEMO: 'maybe' }, 'VENTUNO_DEMO'],
  [{ VENTUNO_PUBLIC_URL: 'casino.example' }, 'VENTUNO_PUBLIC_URL'],
  [{ DATABASE_URL: '' }, 'DATABASE_URL is empty'],
  [{ NODE_ENV: 'production' }, 'DATABASE_URL is not set'],
  [{ VENTUNO_METRICS_PORT: 'nine' }, 'VENTUNO_METRICS_PORT'],
  [{ DATABASE_URL: 'mysql://localhost/x' }, 'DATABASE_URL'],
  [{ DATABASE_URL: 'postgres://localhost/x' }, 'VENTUNO_SECRET'],
  [{ VENTUNO_SECRET: 'short' }, 'VENTUNO_SECRET'],
  [{ VENTUNO_DATA_DIR: __filename }, 'VENTUNO_DATA_DIR'],
])('stops at %j with one sentence', async (env, cause) => {
  expect(await ventuno(['serve'], env)).toEqual(refusal(cause));
});

it('stops at a database that cannot be reached, without showing its password', async () => {
  const result = await ventuno(
    ['serve'],
    settingsFor(`postgres://me:hunter2@127.0.0.1:${await freePort()}/x`),
  );
  expect(result).toEqual(refusal('cannot be reached'));
  expect(result.stderr).not.toContain('hunter2');
});

it('runs on the embedded database whatever libpq or Kubernetes has set, and finds nothing to recover there', async () => {
  const env = {
    VENTUNO_DATA_DIR: scratchFolder(),
    PGPORT: '6543',
    PGSSLMODE: 'verify-full',
    PGSSLNEGOTIATION: 'direct',
    PGDATABASE: 'other',
    VENTUNO_METRICS_PORT: 'tcp://127.0.0.1:9090',
  };
  try {
    expect(await ventuno(['migrate'], env)).toMatchObject({ status: 0, stderr: '' });
    expect(await ventuno(['recover'], env)).toEqual(refusal('has no operators'));
  } finally {
    rmSync(env.VENTUNO_DATA_DIR, { recursive: true });
  }
});

it('serves a demo from the embedded database, alone in its folder, and keeps it over a restart and a new secret', async () => {
  const env = { VENTUNO_DATA_DIR: scratchFolder() };
  let server = await spawnServer(env);
  try {
    const keys = await eventually(() => server.output.stdout.match(/vk_\S+/g));
    const { token } = ok(
      await new Client(server.url).post('/demo/sessions', { tableId: 'six-deck' }),
    );
    const player = new Player(server.url, token);
    const round = ok(await player.bet(500));
    expect(await ventuno(['migrate'], env)).toEqual(refusal('in use'));
    expect((await server.stop()).status).toBe(0);

    server = await server.respawn();
    expect(await player.read(`/rounds/${round.id}`)).toEqual(round);
    await server.stop();

    const previous = readFileSync(join(env.VENTUNO_DATA_DIR, 'secret'), 'utf8');
    const rotated = { ...env, VENTUNO_SECRET: 'n'.repeat(32), PORT: new URL(server.url).port };
    expect(
      await ventuno(['secret', 'rotate'], { ...rotated, VENTUNO_PREVIOUS_SECRET: previous }),
    ).toMatchObject({ status: 0 });
    server = await spawnServer(rotated);
    expect(await player.read(`/rounds/${round.id}`)).toEqual(round);
    await player.finish(round);
    const auditor = new Operator(server.url, keys[1]);
    await auditor.sealed();
    expect(await auditor.replay(round.id)).toMatchObject({ verified: true, sealed: true });
  } finally {
    await server.stop();
    rmSync(env.VENTUNO_DATA_DIR, { recursive: true });
  }
}, 120_000);

describeOnPostgres('on PostgreSQL', () => {
  let database, env;

  beforeAll(async () => {
    database = await freshDatabase();
    env = settingsFor(database.url);
    await ventuno(['migrate'], env);
  });

  afterAll(() => database.drop());

  it('refuses another secret than the database was made with', async () => {
    expect(await ventuno(['serve'], { ...env, VENTUNO_SECRET: 'x'.repeat(32) })).toEqual(
      refusal('not the secret'),
    );
  });

  it('stops at a port that is in use', async () => {
    const PORT = String(await freePort());
    const squatter = createServer().listen(PORT, '127.0.0.1');
    await once(squatter, 'listening');
    expect(await ventuno(['serve'], { ...env, PORT }).finally(() => squatter.close())).toEqual(
      refusal(`${PORT} is already in use`),
    );
  });

  it('creates, lists and revokes keys, and records it', async () => {
    const server = await spawnServer(env);
    const [operator, auditor] = [
      new Operator(server.url, await createKey(env, 'acme', 'operator')),
      new Operator(server.url, await createKey(env, 'acme', 'auditor')),
    ];
    const listed = await ventuno(['keys', 'list', '--json'], env);
    const [{ id }] = JSON.parse(listed.stdout);
    expect(listed.stdout).not.toContain(operator.credential);
    expect(verdict(await operator.get('/tables'))).toBe('200');

    expect((await ventuno(['keys', 'revoke', id, '--reason', 'Leaked'], env)).status).toBe(0);
    expect(verdict(await operator.get('/tables'))).toBe('401 unauthenticated');
    expect((await auditor.read('/audit/changes')).items[0]).toMatchObject({
      subject: 'key',
      subjectId: id,
      action: 'revoked',
      reason: 'Leaked',
    });
    expect(await ventuno(['keys', 'revoke', 'vk_unknown'], env)).toEqual(refusal('no such key'));
    for (const name of ['demo', 'Not A Name']) {
      expect(
        (await ventuno(['keys', 'create', '--operator', name, '--role', 'auditor'], env)).status,
      ).toBe(2);
    }
    await server.stop();
  });

  it('finishes a request under way and ends its streams before it stops, logging JSON', async () => {
    const server = await spawnServer(env);
    const operator = new Operator(server.url, await createKey(env, 'acme', 'operator'));
    const stream = await (await operator.seat(await operator.createTable())).stream();
    const brake = new Postgres(database.url);
    await brake.connect();
    await brake.query('BEGIN; LOCK ledger IN SHARE MODE');
    const deposit = operator.deposit('p', 100);
    await eventually(
      async () =>
        (
          await query(
            database.url,
            "SELECT FROM pg_locks WHERE relation = 'ledger'::regclass AND NOT granted",
          )
        ).length,
    );

    const stopped = server.stop();
    await stream.ended;
    await brake.end();
    expect(verdict(await deposit)).toBe('201');
    const { status, stdout } = await stopped;
    expect(status).toBe(0);
    expect(
      stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).msg),
    ).toEqual(expect.arrayContaining(['listening', 'request', 'stopping']));
  });
});
