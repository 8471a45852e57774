import { resolve } from 'node:path';
import { cleanEnv, makeValidator, str } from 'envalid';
import { UsageError } from '../common';
import { AllowedHosts } from './allowed-hosts';
import { readDatabaseUrl } from './database-url';

type Environment = Record<string, string | undefined>;

const LOG_LEVELS = ['fatal', 'error', 'warn', 'info', 'debug', 'trace', 'silent'];
const MIN_SECRET_LENGTH = 32;

const whole = (min: number, max: number) =>
  makeValidator<number>((text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new Error(`a whole number from ${min} to ${max}, not "${text}"`);
  });

const oneOf = (values: string[]) =>
  makeValidator<string>((text) => {
    if (values.includes(text.toLowerCase())) return text.toLowerCase();
    throw new Error(`one of ${values.join(', ')}, not "${text}"`);
  });

/** The value is left out of the message, because a URL may hold a password. */
const webUrl = makeValidator<string>((text) => {
  if (/^https?:$/.test(URL.parse(text)?.protocol ?? '')) return text.trim().replace(/\/+$/, '');
  throw new Error('a URL that starts with http:// or https://');
});

const ON = ['true', '1', 'on', 'yes'];

const VARIABLES = {
  HOST: str({ default: '127.0.0.1' }),
  PORT: whole(0, 65_535)({ default: 3000 }),
  LOG_LEVEL: oneOf(LOG_LEVELS)({ default: 'info' }),
  VENTUNO_DATA_DIR: str({ default: undefined }),
  VENTUNO_DEMO: oneOf([...ON, 'false', '0', 'off', 'no'])({ default: undefined }),
  VENTUNO_RATE_LIMIT: whole(0, 1_000_000)({ default: 50 }),
  VENTUNO_POOL_SIZE: whole(1, 1000)({ default: 10 }),
  VENTUNO_METRICS_HOST: str({ default: '127.0.0.1' }),
  VENTUNO_METRICS_PORT: whole(1, 65_535)({ default: undefined }),
  VENTUNO_PUBLIC_URL: webUrl({ default: undefined }),
  VENTUNO_ALLOWED_HOSTS: makeValidator((text) => new AllowedHosts(text))({ default: undefined }),
};

function refuse({ errors }: { errors: Partial<Record<string, Error>> }): void {
  const faults = Object.entries(errors).map(
    ([name, error]) => `${name} must be ${String(error?.message)}.`,
  );
  if (faults.length > 0) throw new UsageError(faults.join('\n'));
}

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
  /** Only the command `ventuno sandbox` sets this. No variable can. */
  readonly isSandbox: boolean;
  readonly rateLimit: number;
  readonly poolSize: number;
  readonly logLevel: string;
  readonly metricsHost: string;
  readonly metricsPort: number | undefined;
  readonly allowedHosts: AllowedHosts;
  private readonly givenPublicUrl: string | undefined;
  private boundPort: number | undefined;

  constructor(environment: Environment = process.env, { isSandbox = false } = {}) {
    this.isSandbox = isSandbox;
    // An empty variable is how compose files and shells say "not set".
    const env = Object.fromEntries(Object.entries(environment).filter(([, value]) => value));
    this.databaseUrl = databaseUrl(environment, isSandbox);
    this.readUrl = readUrl(env);
    this.secret = secret(env);
    this.previousSecret = env.VENTUNO_PREVIOUS_SECRET;
    if (this.previousSecret && this.previousSecret === this.secret)
      throw new UsageError(
        'VENTUNO_PREVIOUS_SECRET is the same as VENTUNO_SECRET, which must be the new one.',
      );
    // Kubernetes sets this variable to the address of a Service that is named "ventuno-metrics".
    if (env.VENTUNO_METRICS_PORT?.startsWith('tcp://')) delete env.VENTUNO_METRICS_PORT;
    const given = cleanEnv(env, VARIABLES, { reporter: refuse });
    this.host = given.HOST;
    this.port = given.PORT;
    this.dataDir = resolve(given.VENTUNO_DATA_DIR ?? (isSandbox ? '.ventuno-sandbox' : '.ventuno'));
    this.demo =
      isSandbox || (given.VENTUNO_DEMO ? ON.includes(given.VENTUNO_DEMO) : !this.databaseUrl);
    this.rateLimit = given.VENTUNO_RATE_LIMIT;
    this.poolSize = given.VENTUNO_POOL_SIZE;
    this.logLevel = given.LOG_LEVEL;
    this.metricsHost = given.VENTUNO_METRICS_HOST;
    this.metricsPort = given.VENTUNO_METRICS_PORT;
    this.allowedHosts = given.VENTUNO_ALLOWED_HOSTS ?? new AllowedHosts();
    this.givenPublicUrl = given.VENTUNO_PUBLIC_URL;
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

/** A deployment that has lost this variable must not become the demo. */
function databaseUrl(
  { DATABASE_URL, NODE_ENV }: Environment,
  isSandbox: boolean,
): string | undefined {
  if (DATABASE_URL === '')
    throw new UsageError(
      'DATABASE_URL is empty. Set it to a postgres:// URL, or unset it to use the embedded database.',
    );
  if (DATABASE_URL === undefined && NODE_ENV === 'production' && !isSandbox)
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
