import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { emptyFelt, type Rules, viewOfFelt } from '../game/engine';
import { UnreadableValue } from '../infra/common';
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

  /** Null if its table's version was edited away. */
  async findConfig(
    round: Pick<RoundRow, 'id' | 'operatorId' | 'tableId' | 'tableVersion'>,
  ): Promise<TableConfig | null> {
    try {
      return await this.versions.getConfig(round);
    } catch (error) {
      if (!(error instanceof UnreadableValue)) throw error;
      this.report(round.id, error);
      return null;
    }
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
