import { Injectable } from '@nestjs/common';
import { Refusal } from '../infra/common';
import { Database, ORDINARY, type Transaction } from '../infra/db';
import type { RequestContext } from '../infra/http';
import type { Policy } from '../operators';
import { GamesService, shortfallOf } from './games.service';
import { TablesRepository } from './tables.repository';

/** Holds tables against the floor that a policy puts under a game's return. */
@Injectable()
export class ReturnFloorService {
  constructor(
    private readonly database: Database,
    private readonly games: GamesService,
    private readonly tables: TablesRepository,
  ) {}

  /** Says how the game falls short, if it does. */
  async findShortfall(
    gameId: string,
    policy: Policy | null | undefined,
    ctx: RequestContext,
  ): Promise<string | null> {
    return policy?.minReturnPercent
      ? shortfallOf(await this.games.getAnalysis(ctx, gameId), policy)
      : null;
  }

  /** Analyses the open tables' games, which takes seconds, and gives a quick way to list the tables below the floor. */
  async survey(
    policy: Policy | undefined,
    ctx: RequestContext,
  ): Promise<(tx: Transaction) => Promise<string[]>> {
    if (!policy?.minReturnPercent) return () => Promise.resolve([]);
    const openIn = (tx: Transaction) => this.tables.findAllOpen(tx, ctx.operatorId);
    const isBelow = new Map<string, boolean>();
    for (const gameId of new Set(
      (await this.database.transaction(ORDINARY, openIn)).map((table) => table.gameId),
    ))
      isBelow.set(gameId, (await this.findShortfall(gameId, policy, ctx)) !== null);

    return async (tx) => {
      const open = await openIn(tx);
      if (open.some(({ gameId }) => !isBelow.has(gameId)))
        throw new Refusal('unavailable', 'A table has just opened. Send the same request again.');
      return open.flatMap(({ id, gameId }) => (isBelow.get(gameId) ? id : []));
    };
  }
}
