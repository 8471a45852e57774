import { Injectable } from '@nestjs/common';
import type { Policy } from '../access/policy.dto';
import { Database } from '../platform/database/database';
import type { Asker } from '../platform/heavy-reads';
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
  async shortfallOf(
    gameId: string,
    policy: Policy | null | undefined,
    asker: Asker,
  ): Promise<string | null> {
    return policy?.minReturnPercent
      ? shortfallOf(await this.games.analysisOf(asker, gameId), policy)
      : null;
  }

  async openTablesBelow(policy: Policy | undefined, asker: Asker): Promise<string[]> {
    if (!policy?.minReturnPercent) return [];
    const open = await this.database.read((tx) => this.tables.allOpen(tx, asker.operatorId));
    const below = new Set<string>();
    for (const gameId of new Set(open.map((table) => table.gameId)))
      if (await this.shortfallOf(gameId, policy, asker)) below.add(gameId);
    return open.flatMap(({ id, gameId }) => (below.has(gameId) ? id : []));
  }
}
