import { Injectable } from '@nestjs/common';
import type { Author } from '../access/caller';
import { recordChange } from '../access/changes';
import type { Analysis } from '../analysis/analyze';
import { BUILT_IN_GAMES, builtInGame, type Game } from '../engine/games';
import { contradictionsIn } from '../engine/rule-checks';
import { Database } from '../platform/database/database';
import { isDuplicate } from '../platform/database/faults';
import { sql } from '../platform/database/sql';
import type { Asker } from '../platform/heavy-reads';
import { gameId } from '../platform/http/kinds';
import { Keyset, mapPage, type Page, type PageQuery } from '../platform/http/paging';
import { found, Refusal, refusalOf } from '../platform/refusal';
import { AnalysesService } from './analyses.service';
import { CustomGame } from './custom-game.entity';
import type { NewGame } from './game.dto';

const viewOf = ({ id, name, rules, seats }: Game): Game => ({ id, name, rules, seats });

@Injectable()
export class GamesService {
  constructor(
    private readonly database: Database,
    private readonly analyses: AnalysesService,
  ) {}

  async get(operatorId: string, id: string): Promise<Game> {
    return viewOf(found(await this.find(operatorId, id), `game ${id}`));
  }

  /** The built-in games count as the oldest, in their own order. */
  async list(operatorId: string, query: PageQuery): Promise<Page<Game>> {
    const keyset = new Keyset(query, gameId);
    const rows = await this.database.rows(sql<CustomGame>`
      SELECT * FROM (
        SELECT id, name, rules, seats, created_at FROM games WHERE operator_id = ${operatorId}
        UNION ALL
        SELECT id, name, rules, seats, to_timestamp(-ordinality) FROM ROWS FROM (
          json_to_recordset(${JSON.stringify(BUILT_IN_GAMES)}) AS (id text, name text, rules jsonb, seats int)
        ) WITH ORDINALITY) games
      WHERE true ${keyset.window('created_at', 'id')}`);
    return mapPage(
      keyset.page(rows, (game) => [game.createdAt, game.id]),
      viewOf,
    );
  }

  async analysisOf(asker: Asker, id: string): Promise<Analysis> {
    return this.analyses.of((await this.get(asker.operatorId, id)).rules, asker);
  }

  async create(author: Author, asked: NewGame, asker: Asker): Promise<Game> {
    const { operatorId } = author;
    const { id, name = id, basedOn = 'six-deck' } = asked;
    const exists = new Refusal('already_exists', `Game ${id} exists, and a game never changes.`);
    if (await this.find(operatorId, id)) throw exists;
    const base = await this.get(operatorId, basedOn);
    const game = { id, name, rules: { ...base.rules, ...asked.rules }, seats: base.seats };
    await this.checkRules(game, asker, asked.allowPlayerAdvantage);

    return this.database.transactionAbout(operatorId, async (tx) => {
      const createdAt = await tx.now();
      await tx.entities
        .insert(CustomGame, { ...game, operatorId, createdAt })
        .catch((error: unknown) => {
          throw isDuplicate(error) ? exists : error;
        });
      await recordChange(tx, author, {
        subject: 'game',
        subjectId: id,
        action: 'created',
        after: game,
      });
      return game;
    });
  }

  private async find(operatorId: string, id: string): Promise<Game | null> {
    return (
      builtInGame(id) ??
      this.database.entities((entities) => entities.findOneBy(CustomGame, { operatorId, id }))
    );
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
    if (allowPlayerAdvantage) return;
    const { houseEdgePercent } = await this.analyses.of(rules, asker);
    if (houseEdgePercent >= 0) return;
    throw new Refusal(
      'invalid_rules',
      `These rules favour the player: the house edge is ${houseEdgePercent.toFixed(4)}%. Set allowPlayerAdvantage to accept that.`,
    );
  }
}
