import type { ClientConfig } from 'pg';
import { parse, toClientConfig } from 'pg-connection-string';
import { UsageError } from '../common';

const ANY = /^/;

/** The parameters that take effect, with their values. No other is passed over in silence. */
const PARAMETERS: Record<string, RegExp | undefined> = {
  host: /^[^,]*$/,
  port: /^\d*$/,
  user: ANY,
  password: ANY,
  dbname: ANY,
  options: ANY,
  application_name: ANY,
  fallback_application_name: ANY,
  connect_timeout: /^\d+$/,
  // Keep-alives are always on.
  keepalives: /^1$/,
  client_encoding: /^(utf-?8|unicode)$/i,
  target_session_attrs: /^(any|read-write|primary)$/,
  channel_binding: /^(disable|prefer)$/,
  gssencmode: /^(disable|prefer)$/,
  sslmode: /^(disable|allow|prefer|require|verify-ca|verify-full|no-verify)$/,
  sslnegotiation: /^(postgres|direct)$/,
  sslrootcert: ANY,
  sslcert: ANY,
  sslkey: ANY,
  // The driver's own, which libpq lacks. Each transaction replaces the three timeouts.
  ssl: /^(true|1|0|no-verify)$/,
  uselibpqcompat: /^true$/,
  statement_timeout: /^\d+$/,
  lock_timeout: /^\d+$/,
  idle_in_transaction_session_timeout: /^\d+$/,
};

/** As in libpq, `#` means nothing, and the password may hold `?`. */
const PARTS =
  /^postgres(?:ql)?:\/\/(?:(?<user>[^:/]*)(?::(?<password>[^/]*))?@)?(?<host>\[[^\]]*\]|[^:/?]*)(?::(?<port>[^/?]*))?(?:\/(?<dbname>[^?]*))?(?:\?(?<query>.*))?$/is;

/** No message repeats a part of the URL that could be a password. */
const refused = (why: string) => new UsageError(`DATABASE_URL ${why}.`);

/** The ways to connect that a libpq URL allows, in the order in which to try them. */
export function readDatabaseUrl(url: string): ClientConfig[] {
  const given = parametersOf(url.trim());
  if (!given.ssl && !('sslmode' in given)) given.sslmode = process.env.PGSSLMODE || 'prefer';
  for (const [name, value] of Object.entries(given)) check(name, value);
  const modes = { prefer: ['require', 'disable'], allow: ['disable', 'require'] }[
    given.sslmode ?? ''
  ];
  return modes?.map((sslmode) => configOf({ ...given, sslmode })) ?? [configOf(given)];
}

function parametersOf(url: string): Record<string, string> {
  const groups = PARTS.exec(url)?.groups as Record<string, string | undefined> | undefined;
  if (!groups) throw refused('must be a URL that starts with postgres:// or postgresql://');
  const { query = '', ...parts } = groups;
  // Otherwise "user:12/34@host" would be read as port 12 of the host "user".
  if (parts.dbname?.includes('@') || /(^|&)[^=&]*@/.test(query)) {
    throw refused('has a "/" in its user or password, or an "@" in its database: write %2F or %40');
  }
  if (/@.*\?/s.test(`${parts.user}:${parts.password}`)) {
    throw refused('has more than one "@": write all but the one before the host as %40');
  }
  if (`${parts.host}${parts.port}`.includes(',')) throw refused('may name only one host');
  parts.host = parts.host?.replace(/^\[(.*)\]$/, '$1');
  const pairs = query
    .split('&')
    .filter(Boolean)
    .map((pair) => /^([^=]*)=?(.*)$/s.exec(pair)?.slice(1) ?? []);
  return Object.fromEntries(
    [...Object.entries(parts).filter(([, value]) => value), ...pairs].map(
      ([name = '', value = '']) => [name, decoded(name, value)],
    ),
  );
}

function decoded(name: string, text: string): string {
  try {
    const value = decodeURIComponent(text);
    if (!value.includes('\0')) return value;
  } catch {
    // Refused below.
  }
  throw refused(`has a "%" in its ${name} that is no valid escape: write "%" itself as %25`);
}

function check(name: string, value: string): void {
  const values = Object.hasOwn(PARAMETERS, name) ? PARAMETERS[name] : undefined;
  if (name === 'schema' || name === 'currentSchema') {
    throw refused(
      `has the parameter "${name}", which PostgreSQL lacks: set the role's search_path`,
    );
  }
  if (!values) throw refused(`has the parameter ${JSON.stringify(name)}, which is not supported`);
  if (name === 'port' && (!values.test(value) || Number(value) > 65_535)) {
    throw refused('has a port that is not a number from 1 to 65535');
  }
  if (!values.test(value)) throw refused(`has ${name}=${value}, which is not supported`);
}

function configOf(given: Record<string, string>): ClientConfig {
  const { dbname, connect_timeout, channel_binding, sslrootcert, ...rest } = given;
  if (rest.sslmode === 'verify-ca' && !sslrootcert) {
    throw refused('has sslmode=verify-ca without sslrootcert: add it, or use verify-full');
  }
  const query = new URLSearchParams({ ...rest, uselibpqcompat: 'true' });
  if (rest.sslmode === 'no-verify') query.set('sslmode', 'prefer');
  if (sslrootcert === 'system') query.set('sslmode', 'verify-full');
  else if (sslrootcert) query.set('sslrootcert', sslrootcert);
  try {
    return {
      ...toClientConfig(parse(`postgres:///?${query.toString()}`)),
      ...(rest.ssl === 'no-verify' && { ssl: { rejectUnauthorized: false } }),
      ...(Number(connect_timeout) > 0 && {
        connectionTimeoutMillis: Number(connect_timeout) * 1000,
      }),
      enableChannelBinding: channel_binding === 'prefer',
      database: dbname,
    };
  } catch (error) {
    throw refused(`names a file that cannot be read: ${(error as Error).message}`);
  }
}
