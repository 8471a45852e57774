import { execFileSync } from 'node:child_process';
import { chownSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeWithPostgresTools } from '../support/database';
import { query, startCluster } from '../support/postgres';
import { settingsFor, ventuno } from '../support/program';
import { operatorAt, urlWith, useSite } from './support';

describeWithPostgresTools('TLS to PostgreSQL', () => {
  const site = useSite();
  let cluster;
  const file = (name) => join(cluster.folder, 'data', name);

  function certify(name, subjectAltName) {
    const request = 'req -x509 -nodes -days 1 -newkey ec -pkeyopt ec_paramgen_curve:P-256';
    const files = ['-keyout', file(`${name}.key`), '-out', file(`${name}.crt`)];
    const subject = ['-subj', `/CN=${name}`, '-addext', `subjectAltName=${subjectAltName}`];
    rmSync(file(`${name}.key`), { force: true });
    execFileSync('openssl', [...request.split(' '), ...files, ...subject], { stdio: 'pipe' });
    const { uid, gid } = statSync(cluster.folder);
    chownSync(file(`${name}.key`), uid, gid);
  }

  function serveAs(subjectAltName) {
    cluster.crash();
    certify('server', subjectAltName);
    cluster.start();
  }

  const settings = (search, hostname = 'localhost') =>
    settingsFor(urlWith(cluster.url, { hostname, search }));
  const trusting = (name) => `sslmode=verify-full&sslrootcert=${file(`${name}.crt`)}`;

  beforeAll(async () => {
    cluster = await startCluster({ fsync: 'off' });
    site.afterwards(cluster.remove);
    await query(cluster.url, 'ALTER SYSTEM SET ssl = on');
    writeFileSync(file('pg_hba.conf'), 'hostssl all all 127.0.0.1/32 trust\n');
    certify('stranger', 'DNS:localhost');
    serveAs('DNS:localhost');
  });

  it('carries play to a database that takes nothing else', async () => {
    const env = settings(trusting('server'));
    const server = await site.server(env);
    const operator = await operatorAt(server, env);
    const player = await operator.seat(await operator.createTable());

    expect(await player.play()).toMatchObject({ status: 'settled' });
    expect(await query(env.DATABASE_URL, 'SELECT DISTINCT ssl FROM pg_stat_ssl')).toEqual([
      { ssl: true },
    ]);
    await server.stop();
  });

  const expectRefusal = async (env, cause) =>
    expect(await ventuno(['migrate'], env)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(new RegExp(`^[^\\n]*${cause}.*\\n$`)),
    });

  it('names the cause when it cannot trust the database, or the database it', () =>
    Promise.all([
      expectRefusal(settings('sslmode=disable'), 'no encryption'),
      expectRefusal({ ...settings(''), PGSSLMODE: 'verify-full' }, 'self-signed certificate'),
      expectRefusal(settings(trusting('stranger')), 'self-signed certificate'),
      expectRefusal(settings(trusting('missing')), 'missing.crt'),
    ]));

  it('encrypts without checking the certificate by default, and under libpq’s weaker modes', async () => {
    for (const mode of ['', 'sslmode=require', 'sslmode=prefer', 'sslmode=allow']) {
      expect(await ventuno(['migrate'], settings(mode))).toMatchObject({
        status: 0,
        stderr: '',
      });
    }
    await expectRefusal(
      settings(`sslmode=require&sslrootcert=${file('stranger.crt')}`),
      'self-signed certificate',
    );
  });

  it('holds the certificate to the host that was named', async () => {
    serveAs('DNS:db.example');
    await expectRefusal(settings(trusting('server')), 'does not match');
    serveAs('IP:127.0.0.1');
    expect(await ventuno(['migrate'], settings(trusting('server'), '127.0.0.1'))).toMatchObject({
      status: 0,
    });
  });
});
