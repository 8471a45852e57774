import { readDatabaseUrl } from '../../src/infra/config/database-url';

// On the parser alone, since a misread URL would name some other host.
it.each([
  [
    'postgres://u:a#b@db:6432/x',
    { user: 'u', password: 'a#b', host: 'db', port: 6432, database: 'x' },
  ],
  ['postgres://u:12?a@b@db/x', { password: '12?a@b', host: 'db' }],
  ['postgres://db/x?application_name=a@b&keepalives=1', { host: 'db', application_name: 'a@b' }],
  ['postgres://u@[::1]:5433/x', { host: '::1', port: 5433 }],
  ['postgres://u@%2Frun%2Fpg/x', { host: '/run/pg' }],
  ['postgres://u@/x?host=/run/pg', { host: '/run/pg', database: 'x' }],
  ['postgres://u@db/x?sslmode=require', { ssl: { rejectUnauthorized: false } }],
  ['postgres://u@db/x?sslmode=no-verify', { ssl: { rejectUnauthorized: false } }],
  ['postgres://u@db/x?sslmode=disable', { ssl: false }],
])('reads %s', (url, config) => expect(readDatabaseUrl(url)[0]).toMatchObject(config));

it.each([
  ['', [true, false]],
  ['?sslmode=allow', [false, true]],
  ['?sslmode=require', [true]],
  ['?sslmode=disable', [false]],
])('tries TLS in libpq’s order for %j', (query, usesTls) =>
  expect(readDatabaseUrl(`postgres://u@db/x${query}`).map(({ ssl }) => !!ssl)).toEqual(usesTls),
);

it.each(['sslmode=verify-full', 'sslrootcert=system', 'ssl=true'])(
  'checks the certificate with %s',
  (query) => {
    const [{ ssl }] = readDatabaseUrl(`postgres://u@db/x?${query}`);
    expect(ssl === true || Object.keys(ssl).length === 0).toBe(true);
  },
);

it.each([
  ['mysql://u:s3cret@db/x', 'postgres://'],
  ['postgres://u:12/s3cret@db/x', '%2F'],
  ['postgres://u:s3cret/a?s3cret@db/x', '%2F'],
  ['postgres://u:12/a?s3cret@db/x', '%2F'],
  ['postgres://u:s3cret@db:5432?application_name=me@laptop', '%40'],
  ['postgres://u:ab@s3cret/ef@db/x', '%2F'],
  ['postgres://u:s3cret%00@db/x', 'password'],
  ['postgres://u:s3cret@one:5432,two:5432/x', 'one host'],
  ['postgres://u:s3cret@db:99999/x', 'port'],
  ['postgres://u:s3cret@db/x?sslmode=verify-ca', 'sslrootcert'],
  ['postgres://u:s3cret@db/x?channel_binding=require', 'channel_binding'],
  ['postgres://u:s3cret@db/x?constructor=1', 'constructor'],
])('refuses %s, and repeats no password', (url, cause) => {
  expect(() => readDatabaseUrl(url)).toThrow(cause);
  expect(() => readDatabaseUrl(url)).not.toThrow('s3cret');
});
