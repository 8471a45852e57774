import { Injectable } from '@nestjs/common';
import type { Author } from '../access/caller';
import { ChangesService } from '../access/changes.service';
import { OperatorsService } from '../access/operators.service';
import type { Policy } from '../access/policy.dto';
import type { Analysis } from '../analysis/analyze';
import { builtInGame, type Game } from '../engine/games';
import { contradictionsIn } from '../engine/rule-checks';
import { Database } from '../platform/database/database';
import { isDuplicate, UnreadableValue } from '../platform/database/faults';
import type { Asker } from '../platform/heavy-reads';
import type { Page, PageQuery } from '../platform/http/paging';
import { Keyring } from '../platform/keyring';
import { Log } from '../platform/log';
import { found, Refusal, refusalOf } from '../platform/refusal';
import { AnalysesService } from './analyses.service';
import { type CustomGame, GAME_MAC } from './custom-game.entity';
import type { GameView, NewGame } from './game.dto';
import { GamesRepository } from './games.repository';
import { namesOfGame } from './names';

const viewOf = ({ id, name, rules, seats }: Game): GameView => ({
  id,
  name,
  names: namesOfGame(builtInGame(id) ?? { name }),
  rules,
  seats,
});

/** Says how a game falls short of the policy's floor, if it does. */
export const shortfallOf = (
  { rtpOfAllStakesPercent: percent }: Analysis,
  { minReturnPercent = 0 }: Policy,
): string | null =>
  percent < minReturnPercent
    ? `returns ${percent.toFixed(4)}% of all stakes, and the policy's minReturnPercent is ${minReturnPercent}`
    : null;

@Injectable()
export class GamesService {
  constructor(
    private readonly database: Database,
    private readonly games: GamesRepository,
    private readonly analyses: AnalysesService,
    private readonly log: Log,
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

  /** A forged game is left out: it cannot be removed, so failing on it would spoil the list for good. */
  async list(operatorId: string, query: PageQuery): Promise<Page<GameView>> {
    const { items, nextCursor } = await this.games.page(this.database, operatorId, query);
    const authentic = items.filter(
      ({ mac, ...game }) => mac === null || this.isAuthentic({ ...game, operatorId, mac }),
    );
    return { items: authentic.map(viewOf), nextCursor };
  }

  async analysisOf(asker: Asker, id: string): Promise<Analysis> {
    return this.analyses.of((await this.get(asker.operatorId, id)).rules, asker);
  }

  async create(author: Author, asked: NewGame, asker: Asker): Promise<GameView> {
    const { operatorId } = author;
    const { id, name = id, basedOn = 'six-deck' } = asked;
    const exists = new Refusal('already_exists', `Game ${id} exists, and a game never changes.`);
    if (builtInGame(id) ?? (await this.findCustom(operatorId, id))) throw exists;
    const base = await this.get(operatorId, basedOn);
    const game = { id, name, rules: { ...base.rules, ...asked.rules }, seats: base.seats };
    await this.checkRules(game, asker, asked.allowPlayerAdvantage);

    return this.database.transactionAbout(operatorId, async (tx) => {
      const row = { ...game, operatorId, createdAt: await tx.now() };
      await this.games.insert(tx, this.keyring.signed(GAME_MAC, row)).catch((error: unknown) => {
        throw isDuplicate(error) ? exists : error;
      });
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
    return this.database.read((tx) => this.games.find(tx, operatorId, id));
  }

  private isAuthentic(game: CustomGame): boolean {
    if (this.keyring.isAuthentic(GAME_MAC, game)) return true;
    this.log.error(
      { operatorId: game.operatorId, gameId: game.id },
      'a stored game is not authentic',
    );
    return false;
  }

  private async checkRules(
    { rules }: Game,
    asker: Asker,
    allowPlayerAdvantage = false,
  ): Promise<void> {
    const faults = contradictionsIn(rules).map(({ field, message }) => ({
      field: `rules.${field}`,
      message,
    }));
    if (faults.length > 0) throw refusalOf('invalid_rules', faults);
    const { policy } = await this.operators.get(asker.operatorId);
    if (allowPlayerAdvantage && !policy?.minReturnPercent) return;
    const analysis = await this.analyses.of(rules, asker);
    const shortfall = shortfallOf(analysis, policy ?? {});
    if (shortfall) throw new Refusal('invalid_rules', `This game ${shortfall}.`);
    const { houseEdgePercent } = analysis;
    if (allowPlayerAdvantage || houseEdgePercent >= 0) return;
    throw new Refusal(
      'invalid_rules',
      `These rules favour the player: the house edge is ${houseEdgePercent.toFixed(4)}%. Set allowPlayerAdvantage to accept that.`,
    );
  }
}
