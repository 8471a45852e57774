import { resolve } from 'node:path';
import { UsageError } from '../common';
import { readDatabaseUrl } from './database-url';

type Environment = Record<string, string | undefined>;

const LOG_LEVELS = ['fatal', 'error', 'warn', 'info', 'debug', 'trace', 'silent'];
const MIN_SECRET_LENGTH = 32;

/** The environment's variables, each checked once at start. */
export class Settings {
  readonly databaseUrl: string | undefined;
  readonly readUrl: string | undefined;
  readonly secret: string | undefined;
  readonly previousSecret: string | undefined;
  readonly host: string;
  readonly port: number;
  readonly dataDir: string;
  readonly demo: boolean;
  readonly rateLimit: number;
  readonly poolSize: number;
  readonly logLevel: string;
  readonly metricsHost: string;
  readonly metricsPort: number | undefined;
  private readonly givenPublicUrl: string | undefined;
  private boundPort: number | undefined;

  constructor(environment: Environment = process.env) {
    // An empty variable is how compose files and shells say "not set".
    const env = Object.fromEntries(Object.entries(environment).filter(([, value]) => value));
    this.databaseUrl = databaseUrl(environment);
    this.readUrl = readUrl(env);
    this.secret = secret(env);
    this.previousSecret = env.VENTUNO_PREVIOUS_SECRET;
    if (this.previousSecret && this.previousSecret === this.secret)
      throw new UsageError(
        'VENTUNO_PREVIOUS_SECRET is the same as VENTUNO_SECRET, which must be the new one.',
      );
    this.host = env.HOST ?? '127.0.0.1';
    this.port = whole(env, 'PORT', 0, 65_535) ?? 3000;
    this.dataDir = resolve(env.VENTUNO_DATA_DIR ?? '.ventuno');
    this.demo = flag(env, 'VENTUNO_DEMO') ?? !this.databaseUrl;
    this.rateLimit = whole(env, 'VENTUNO_RATE_LIMIT', 0, 1_000_000) ?? 50;
    this.poolSize = whole(env, 'VENTUNO_POOL_SIZE', 1, 1000) ?? 10;
    this.logLevel = oneOf(env, 'LOG_LEVEL', LOG_LEVELS) ?? 'info';
    this.metricsHost = env.VENTUNO_METRICS_HOST ?? '127.0.0.1';
    // Kubernetes sets this variable to the address of a Service that is named "ventuno-metrics".
    const isServiceLink = env.VENTUNO_METRICS_PORT?.startsWith('tcp://');
    this.metricsPort = isServiceLink ? undefined : whole(env, 'VENTUNO_METRICS_PORT', 1, 65_535);
    this.givenPublicUrl = webUrl(env, 'VENTUNO_PUBLIC_URL');
  }

  get publicUrl(): string {
    const host = ['0.0.0.0', '::'].includes(this.host) ? 'localhost' : this.host;
    const authority = host.includes(':') ? `[${host}]` : host;
    return this.givenPublicUrl ?? `http://${authority}:${this.boundPort ?? this.port}`;
  }

  /** With `PORT=0` the port is known only once the server listens. */
  listeningOn(port: number): void {
    this.boundPort = port;
  }
}

function whole(env: Environment, name: string, min: number, max: number): number | undefined {
  const text = env[name];
  if (text === undefined) return undefined;
  if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
  throw new UsageError(`${name} must be a whole number from ${min} to ${max}, not "${text}".`);
}

function oneOf(env: Environment, name: string, values: string[]): string | undefined {
  const text = env[name]?.toLowerCase();
  if (text === undefined || values.includes(text)) return text;
  throw new UsageError(`${name} must be one of ${values.join(', ')}, not "${text}".`);
}

function flag(env: Environment, name: string): boolean | undefined {
  const on = ['true', '1', 'on', 'yes'];
  const text = oneOf(env, name, [...on, 'false', '0', 'off', 'no']);
  return text === undefined ? undefined : on.includes(text);
}

/** The value is left out of the message, since a URL may hold a password. */
function webUrl(env: Environment, name: string): string | undefined {
  const text = env[name]?.trim();
  if (text === undefined) return undefined;
  if (/^https?:$/.test(URL.parse(text)?.protocol ?? '')) return text.replace(/\/+$/, '');
  throw new UsageError(`${name} must be a URL that starts with http:// or https://.`);
}

/** A deployment that has lost this variable must not become the demo. */
function databaseUrl({ DATABASE_URL, NODE_ENV }: Environment): string | undefined {
  if (DATABASE_URL === '')
    throw new UsageError(
      'DATABASE_URL is empty. Set it to a postgres:// URL, or unset it to use the embedded database.',
    );
  if (DATABASE_URL === undefined && NODE_ENV === 'production')
    throw new UsageError(
      'DATABASE_URL is not set. With NODE_ENV=production, the embedded database is never used.',
    );
  if (DATABASE_URL) readDatabaseUrl(DATABASE_URL);
  return DATABASE_URL;
}

function readUrl({ VENTUNO_READ_URL, DATABASE_URL }: Environment): string | undefined {
  if (VENTUNO_READ_URL === undefined) return undefined;
  if (!DATABASE_URL)
    throw new UsageError('VENTUNO_READ_URL names a standby of DATABASE_URL, which is not set.');
  try {
    readDatabaseUrl(VENTUNO_READ_URL);
  } catch (error) {
    throw new UsageError((error as Error).message.replace('DATABASE_URL', 'VENTUNO_READ_URL'));
  }
  return VENTUNO_READ_URL;
}

function secret({ VENTUNO_SECRET, DATABASE_URL }: Environment): string | undefined {
  if (VENTUNO_SECRET === undefined && DATABASE_URL === undefined) return undefined;
  if (VENTUNO_SECRET && VENTUNO_SECRET.length >= MIN_SECRET_LENGTH) return VENTUNO_SECRET;
  throw new UsageError(
    `VENTUNO_SECRET must be set to ${MIN_SECRET_LENGTH} characters or more, such as the output of "openssl rand -hex 32".`,
  );
}
