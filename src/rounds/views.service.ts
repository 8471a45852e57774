import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { emptyFelt, type Rules, viewOfFelt } from '../game/engine';
import { Logger } from '../infra/config';
import { type TableConfig, TableVersionsService } from '../tables';
import { type Funds, type Layout, layoutOf, viewOfRound } from './round-view';
import type { RoundView } from './round.dto';
import type { RoundRow, StoredRound } from './stored/stored-round';

const BARE: Layout = { dealer: viewOfFelt(emptyFelt()).dealer, seats: [], turn: null };

/** A round whose events make no sense is shown as a bare table, so that it spoils no list or stream. */
@Injectable()
export class ViewsService {
  private readonly reported = new LRUCache<string, true>({ max: 1000 });

  constructor(
    private readonly versions: TableVersionsService,
    private readonly logger: Logger,
  ) {}

  /** Null if the version of its table was edited or removed. */
  async findConfig(round: RoundRow): Promise<TableConfig | null> {
    const config = await this.versions.findConfig(round);
    if (!config) this.report(round.id, new Error('the version of its table was edited or removed'));
    return config;
  }

  build(round: StoredRound, rules: Rules | null, playerId: string, funds: Funds): RoundView {
    let layout = BARE;
    try {
      if (rules) layout = layoutOf(round, rules, playerId);
    } catch (error) {
      this.report(round.id, error);
    }
    return viewOfRound(round, layout, playerId, funds);
  }

  /** Once a round, since streams ask many times a second. */
  report(roundId: string, error: unknown): void {
    if (!this.reported.has(roundId))
      this.logger.error({ roundId, error }, 'a round cannot be shown');
    this.reported.set(roundId, true);
  }
}
