import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import type { Analysis, FullAnalysis } from '../game/analysis';
import {
  BUILT_IN_GAMES,
  builtInGame,
  changedRules,
  contradictionsIn,
  type Game,
  malformedRules,
  type Rules,
} from '../game/engine';
import { found, invalidField, Refusal, refusalOf, UnreadableValue } from '../infra/common';
import { Logger } from '../infra/config';
import { Keyring } from '../infra/crypto';
import { Database, ORDINARY, queued, sql } from '../infra/db';
import {
  MAX_FAULTS,
  type Page,
  type PageQuery,
  type PutResult,
  readPage,
  type RequestContext,
} from '../infra/http';
import { gameId } from '../infra/validation';
import { type Author, ChangesService, OperatorsService, type Policy } from '../operators';
import { AnalysesService } from './analyses.service';
import { CustomGame, GAME_MAC } from './custom-game.entity';
import { changesToFixed, changesToRules } from './fixed-fields';
import type { GameSetup, GameView, NewGame } from './game.dto';
import { namesOfGame } from './names';

const viewOf = ({ id, name, rules, seats }: Game): GameView => ({
  id,
  name,
  names: namesOfGame(builtInGame(id) ?? { name }),
  rules,
  sideBets: rules.sideBets ?? [],
  seats,
});

/** Only a built-in game has no MAC. */
type ListedGame = Omit<CustomGame, 'operatorId' | 'mac'> & { mac: string | null };

/** The built-in games are listed as the oldest, in their own order. */
const gamesOf = (operatorId: string) => sql<ListedGame>`
  SELECT * FROM (
    SELECT id, name, rules, seats, created_at, mac FROM games g WHERE g.operator_id = ${operatorId}
    UNION ALL
    SELECT id, name, rules, seats, to_timestamp(-ordinality), NULL FROM ROWS FROM (
      json_to_recordset(${JSON.stringify(BUILT_IN_GAMES)}) AS (id text, name text, rules jsonb, seats int)
    ) WITH ORDINALITY) games
  WHERE true`;

/** Says how a game, or one of its side bets, falls short of the policy's floor, if it does. */
function shortfallOf(
  { rtpOfAllStakesPercent: percent, sideBets }: Analysis,
  { minReturnPercent = 0 }: Policy,
): string | null {
  const floor = `and the policy's minReturnPercent is ${minReturnPercent}`;
  if (percent < minReturnPercent) return `returns ${percent.toFixed(4)}% of all stakes, ${floor}`;
  const poor = sideBets.find(({ rtpPercent }) => rtpPercent < minReturnPercent);
  return poor
    ? `returns ${poor.rtpPercent.toFixed(4)}% on the side bet ${poor.kind}, ${floor}`
    : null;
}

/** Side bets may come inside `rules` too, so that one game's rules can be sent as another's. */
function changesIn({ rules, sideBets }: NewGame): Partial<Rules> {
  if (!rules && !sideBets) throw invalidField('rules', 'is required, and must be an object');
  if (rules?.sideBets && sideBets) throw invalidField('sideBets', 'must not be in rules as well');
  const given = (sideBets ?? rules?.sideBets)?.map(({ kind, pays }) => ({ kind, pays }));
  return { ...rules, ...(given && { sideBets: given }) };
}

/** A GET shows the side bets both in `rules` and beside them. */
function withSideBetsOnce(asked: GameSetup): NewGame {
  if (!asked.rules?.sideBets || !asked.sideBets) return asked;
  if (isDeepStrictEqual(asked.rules.sideBets, asked.sideBets))
    return { ...asked, sideBets: undefined };
  throw invalidField('sideBets', 'must be the same as rules.sideBets');
}

function checkPlayable(rules: Rules, asked: NewGame): void {
  const malformed = malformedRules({ ...rules }).slice(0, MAX_FAULTS);
  const pathOf = (field: string) =>
    asked.sideBets && field.startsWith('sideBets') ? field : `rules.${field}`;
  const faults = (malformed.length > 0 ? malformed : contradictionsIn(rules)).map(
    ({ field, message }) => ({ field: pathOf(field), message }),
  );
  if (faults.length > 0)
    throw refusalOf(malformed.length > 0 ? 'invalid_request' : 'invalid_rules', faults);
}

@Injectable()
export class GamesService {
  constructor(
    private readonly database: Database,
    private readonly analyses: AnalysesService,
    private readonly logger: Logger,
    private readonly keyring: Keyring,
    private readonly changes: ChangesService,
    private readonly operators: OperatorsService,
  ) {}

  async get(operatorId: string, id: string): Promise<GameView> {
    const builtIn = builtInGame(id);
    if (builtIn) return viewOf(builtIn);
    const game = found(await this.findCustom(operatorId, id), `game ${id}`);
    if (!this.isAuthentic(game)) throw new UnreadableValue(`game ${id} is not authentic`);
    return viewOf(game);
  }

  /** A forged game is left out: it cannot be deleted, so an error here would break the list permanently. */
  async list(operatorId: string, query: PageQuery): Promise<Page<GameView>> {
    const { items, nextCursor } = await readPage(this.database, gamesOf(operatorId), query, gameId);
    const authentic = items.filter(
      ({ mac, ...game }) => mac === null || this.isAuthentic({ ...game, operatorId, mac }),
    );
    return { items: authentic.map(viewOf), nextCursor };
  }

  async getAnalysis(ctx: RequestContext, id: string): Promise<Analysis> {
    return this.analyses.analyze((await this.get(ctx.operatorId, id)).rules, ctx);
  }

  async getFullAnalysis(ctx: RequestContext, id: string): Promise<FullAnalysis> {
    return this.analyses.analyzeFully((await this.get(ctx.operatorId, id)).rules, ctx);
  }

  /** Says how the game falls short of the policy's `minReturnPercent`. Returns null if it does not. */
  async findShortfall(id: string, policy: Policy | null, ctx: RequestContext) {
    return policy?.minReturnPercent ? shortfallOf(await this.getAnalysis(ctx, id), policy) : null;
  }

  async create(author: Author, asked: NewGame, ctx: RequestContext): Promise<GameView> {
    const game = await this.createIfNew(author, asked, ctx);
    if (game) return game;
    throw new Refusal('already_exists', `Game ${asked.id} exists, and a game never changes.`);
  }

  async put(author: Author, setup: GameSetup, ctx: RequestContext): Promise<PutResult<GameView>> {
    const asked = withSideBetsOnce(setup);
    const created = await this.createIfNew(author, asked, ctx);
    if (created) return { body: created, isNew: true };

    const stored = await this.get(author.operatorId, asked.id);
    const { name = stored.name, seats = stored.seats } = asked;
    const { rules } = await this.build(author.operatorId, asked);
    const faults = [
      ...changesToFixed(stored, { name, seats }),
      ...changesToRules(stored.rules, rules),
    ];
    if (faults.length > 0) throw refusalOf('invalid_rules', faults);
    return { body: stored, isNew: false };
  }

  private async build(operatorId: string, asked: NewGame): Promise<Game> {
    const { id, name = id, basedOn = 'six-deck' } = asked;
    const changes = changesIn(asked);
    const base = await this.get(operatorId, basedOn);
    const rules = changedRules(base.rules, changes);
    checkPlayable(rules, asked);
    return { id, name, rules, seats: asked.seats ?? base.seats };
  }

  /** Returns null if the game exists. */
  private async createIfNew(author: Author, asked: NewGame, ctx: RequestContext) {
    const [{ operatorId }, { id }] = [author, asked];
    if (builtInGame(id) ?? (await this.findCustom(operatorId, id))) return null;
    const game = await this.build(operatorId, asked);
    await this.checkReturn(game.rules, ctx, asked.allowPlayerAdvantage);

    return this.database.transaction(queued(operatorId), async (tx) => {
      const row = { ...game, operatorId, createdAt: await tx.now() };
      if (!(await tx.insertIfNew(CustomGame, this.keyring.signed(GAME_MAC, row)))) return null;
      await this.changes.record(tx, author, {
        subject: 'game',
        subjectId: id,
        action: 'created',
        after: game,
      });
      return viewOf(game);
    });
  }

  private findCustom(operatorId: string, id: string): Promise<CustomGame | null> {
    return this.database.transaction(ORDINARY, (tx) =>
      tx.repository(CustomGame).findOneBy({ operatorId, id }),
    );
  }

  private isAuthentic(game: CustomGame): boolean {
    if (this.keyring.isAuthentic(GAME_MAC, game)) return true;
    const { operatorId, id } = game;
    this.logger.error({ operatorId, gameId: id }, 'a stored game is not authentic');
    return false;
  }

  private async checkReturn(rules: Rules, ctx: RequestContext, allowPlayerAdvantage = false) {
    const { policy } = await this.operators.get(ctx.operatorId);
    if (allowPlayerAdvantage && !policy?.minReturnPercent) return;
    const analysis = await this.analyses.analyze(rules, ctx);
    const shortfall = shortfallOf(analysis, policy ?? {});
    if (shortfall) throw new Refusal('invalid_rules', `This game ${shortfall}.`);
    const losing = [analysis, ...analysis.sideBets].find((each) => each.houseEdgePercent < 0);
    if (allowPlayerAdvantage || !losing) return;
    const what = 'kind' in losing ? `The side bet ${losing.kind} favours` : 'These rules favour';
    throw new Refusal(
      'invalid_rules',
      `${what} the player: the house edge is ${losing.houseEdgePercent.toFixed(4)}%. Set allowPlayerAdvantage to accept that.`,
    );
  }
}
