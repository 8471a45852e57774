import 'reflect-metadata';
import { randomBytes, randomUUID } from 'node:crypto';
import { Test } from '@nestjs/testing';
import { pointsOf } from '../../src/game/engine/card';
import { shuffledShoe } from '../../src/game/fairness/shuffle';
import { Settings } from '../../src/infra/config/settings';
import { nodeHashes } from '../../src/infra/crypto/node-hashes';
import { Database } from '../../src/infra/db/database';
import { ORDINARY } from '../../src/infra/db/transaction-options';
import { Scheduler } from '../../src/infra/jobs/scheduler';
import { KeysService } from '../../src/operators/keys/keys.service';
import { ROLE_SCOPES, SCOPES } from '../../src/operators/keys/scopes';
import { partnerAccountOf } from '../../src/operators/operator.entity';
import { SeedSource } from '../../src/rounds/seeds.service';
import { startServer } from '../../src/server/server';
import { tamperWithShards } from './citus';
import { Client, Operator } from './client';
import { freshDatabase, isOnCitus } from './database';
import { settingsFor } from './program';

const fits = (wanted, card) =>
  wanted === '?' || (wanted === 'T' ? pointsOf(card) === 10 : card.startsWith(wanted));

const seedsFound = new Map();

/**
 * A seed that truly shuffles to these first cards by default with no client seed, such as `'8 ? 8 T'`:
 * `T` is any ten-value card and `?` any card. Each named rank makes the search 13 times longer.
 */
export function seedDealing(cards, decks, clientSeeds = []) {
  const key = `${decks} ${cards}`;
  const wanted = cards.split(' ');
  const serverSeed = seedsFound.get(key) ?? Buffer.alloc(32);
  seedsFound.set(key, serverSeed);
  for (;;) {
    serverSeed.writeUInt32BE(serverSeed.readUInt32BE() + 1);
    serverSeed.set(nodeHashes.sha256(Buffer.from(key)).subarray(4), 4);
    const shoe = shuffledShoe(nodeHashes, { serverSeed, clientSeeds }, decks);
    if (wanted.every((card) => fits(card, shoe()))) return Buffer.from(serverSeed);
  }
}

/** A server in this process, on a database of its own, with one operator. `prepare` is given its URL first. */
export async function openCasino({ isSandbox = false, ...moreSettings } = {}, prepare = undefined) {
  const isMigrated = !isSandbox && !prepare && !moreSettings.VENTUNO_SECRET;
  const database = await freshDatabase({ isEmpty: isSandbox, isMigrated });
  const prepared = await prepare?.(database.url);
  const env = settingsFor(database.url, { ...database.settings, PORT: '0', ...moreSettings });
  const settings = new Settings(env, { isSandbox });
  const seeds = [];
  const logged = [];
  const record = (level) => (fields, message) => logged.push({ level, message, ...fields });
  const log = { info: record('info'), warn: record('warn'), error: record('error') };

  const server = await startServer(settings, log, async (module, adapter, options) => {
    const testing = await Test.createTestingModule({ imports: [module] })
      .overrideProvider(SeedSource)
      .useValue({ next: () => seeds.shift() ?? randomBytes(32) })
      .compile();
    return testing.createNestApplication(adapter, options);
  });
  const url = settings.publicUrl;

  /** Runs a background job until it has no work left. */
  async function runJob(name) {
    while (await server.app.get(Scheduler).runNow(name));
  }

  const newOperator = async (name = randomUUID()) => {
    const key = (role) => server.app.get(KeysService).create(name, { scopes: ROLE_SCOPES[role] });
    const auditor = new Operator(url, await key('auditor'));
    return Object.assign(new Operator(url, await key('operator')), { name, auditor, runJob });
  };
  const newPartner = async (partnerId = randomUUID()) => {
    const asked = { name: 'Head office', scopes: SCOPES, partnerId };
    const key = await server.app.get(KeysService).create(partnerAccountOf(partnerId), asked);
    return Object.assign(new Operator(url, key), { partnerId });
  };
  const sql = (text, values) =>
    server.app.get(Database).transaction(ORDINARY, ({ entities }) => entities.query(text, values));
  const operator = await newOperator('acme');

  return {
    ...server,
    url,
    /** For `ventuno` and `spawnServer` on the same database. */
    env: { ...env, PORT: undefined },
    logged,
    prepared,
    operator,
    anyone: new Client(url),
    newOperator,
    newPartner,
    runJob,
    sql,

    /** Sets the next seed that the server draws: one as a place's first session opens, and one as each round does. */
    plant: (seed) => seeds.push(seed),

    /** Plants a seed for each of `rounds`, which deals those cards. */
    stack: (table, ...rounds) =>
      seeds.push(...rounds.map((cards) => seedDealing(cards, table.rules.decks))),

    /** A new player whose first round deals `cards`. */
    seatFor(table, cards, options, by = operator) {
      this.stack(table, cards);
      return by.seat(table, options);
    },

    /** As the database's owner can: with the triggers off. */
    async tamper(text) {
      if (isOnCitus && (await tamperWithShards(database.url, text))) return;
      await server.app
        .get(Database)
        .transaction(ORDINARY, ({ entities }) =>
          entities.query(`SET LOCAL session_replication_role = replica; ${text}`),
        );
    },

    async close() {
      await server.stop();
      await database.drop();
    },
  };
}

/** A casino for the tests of one file. Its fields are there once they run. */
export function useCasino(moreSettings, prepare) {
  const casino = {};
  beforeAll(async () => Object.assign(casino, await openCasino(moreSettings, prepare)));
  afterAll(() => casino.close());
  return casino;
}
