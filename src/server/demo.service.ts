import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { builtInGame, type Game, SIDE_BETS_DEMO } from '../game/engine';
import { PLAY_MONEY, Refusal } from '../infra/common';
import { Settings } from '../infra/config';
import { Keyring } from '../infra/crypto';
import {
  byHost,
  DEMO_OPERATOR,
  KeysService,
  newCredential,
  type Scope,
  SCOPES,
} from '../operators';
import { type OpenedSession, type SeatRequest, SessionsService } from '../sessions';
import { GamesService, type NewTable, TablesService } from '../tables';
import { TransfersService } from '../wallet';

export type DemoKeys = Record<'operator' | 'auditor', string>;

const HOST = byHost(DEMO_OPERATOR);
const CONTEXT = { operatorId: DEMO_OPERATOR, requestId: '', signal: new AbortController().signal };

const STARTING_BALANCE = 100_000;
const LIMITS = {
  currency: PLAY_MONEY,
  minBet: 100,
  maxBet: 50_000,
  chips: [100, 500, 2500, 10_000],
};

export const DEMO_TABLES: NewTable[] = [
  { id: 'six-deck', gameId: 'six-deck', ...LIMITS },
  { id: 'single-deck', gameId: 'single-deck', ...LIMITS },
  { id: 'spade-bonus', gameId: 'spade-bonus', ...LIMITS },
  { id: 'six-deck-shared', gameId: 'six-deck', mode: 'shared', ...LIMITS },
  {
    id: 'side-bets',
    gameId: SIDE_BETS_DEMO.id,
    name: { en: SIDE_BETS_DEMO.name, ...SIDE_BETS_DEMO.translations },
    maxSideBet: 10_000,
    ...LIMITS,
  },
];

/** It has the outcomes that no game of the demo has. */
const SANDBOX_GAME = {
  id: 'charlie',
  name: 'Charlie',
  rules: {
    ...(builtInGame('single-deck') as Game).rules,
    decks: 6,
    surrender: true,
    charlieCards: 6,
  },
};
const SANDBOX_TABLE: NewTable = { id: 'charlie', gameId: SANDBOX_GAME.id, ...LIMITS };

/** The game or table exists from an earlier start, or a policy or game that a visitor made prevents it. */
function ignoreIfTaken(error: unknown): void {
  const codes = ['already_exists', 'invalid_rules', 'invalid_table', 'not_found'];
  if (!(error instanceof Refusal && codes.includes(error.code))) throw error;
}

/** A casino with play money, in which anyone may open a session. */
@Injectable()
export class DemoService {
  constructor(
    private readonly settings: Settings,
    private readonly keyring: Keyring,
    private readonly keys: KeysService,
    private readonly games: GamesService,
    private readonly tables: TablesService,
    private readonly transfers: TransfersService,
    private readonly sessions: SessionsService,
  ) {}

  /** The demo's keys are derived from the secret, so each start can print them although they are not stored. */
  async prepare(): Promise<DemoKeys> {
    const key = (holder: keyof DemoKeys, scopes: Scope[]) =>
      this.keys.create(
        DEMO_OPERATOR,
        { name: `Demo ${holder}`, scopes },
        newCredential('key', this.keyring.signing[0].bytes(`demo-key/${holder}`)),
      );
    const keys = {
      operator: await key('operator', [...SCOPES]),
      auditor: await key('auditor', ['read']),
    };
    const games = this.settings.isSandbox ? [SIDE_BETS_DEMO, SANDBOX_GAME] : [SIDE_BETS_DEMO];
    // `allowPlayerAdvantage` skips the game's analysis, which would slow the first start.
    for (const { id, name, rules } of games)
      await this.games
        .create(HOST, { id, name, rules, allowPlayerAdvantage: true }, CONTEXT)
        .catch(ignoreIfTaken);
    await this.createTables(this.demoTables);
    return keys;
  }

  get demoTables(): NewTable[] {
    return this.settings.isSandbox ? [...DEMO_TABLES, SANDBOX_TABLE] : DEMO_TABLES;
  }

  async createTables(tables: NewTable[]): Promise<void> {
    for (const table of tables) await this.tables.create(HOST, table, CONTEXT).catch(ignoreIfTaken);
  }

  async seat(request: SeatRequest): Promise<OpenedSession> {
    const ids = this.demoTables.map(({ id }) => id);
    if (!ids.includes(request.tableId))
      throw new Refusal('not_found', `The demo's tables are ${ids.join(', ')}.`);
    const playerId = request.playerId ?? `guest-${randomBytes(8).toString('hex')}`;
    await this.transfers.make({
      operatorId: DEMO_OPERATOR,
      playerId,
      currency: PLAY_MONEY,
      kind: 'deposit',
      amount: STARTING_BALANCE,
      key: 'welcome',
      keyId: null,
    });
    return this.sessions.open(HOST, { ...request, playerId });
  }
}
