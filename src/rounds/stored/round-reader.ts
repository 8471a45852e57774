import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database';
import { Lookup } from '../../platform/database/lookup';
import { NOW, sql } from '../../platform/database/sql';
import { found } from '../../platform/refusal';
import { latestOf, type Time } from '../../platform/time';
import { type PinnedInPlay, TableVersionsService } from '../../tables/table-versions.service';
import { builtInBalance } from '../../wallet/wallets';
import { STORED_ROUND, type StoredRound } from './stored-round';

export interface LoadedRound {
  round: StoredRound;
  pinned: PinnedInPlay;
  /** The built-in balance of the player who asked. */
  balance: number;
  /** The database's clock, which timers run by. */
  now: Time;
  /** What a command's events and entries are dated: `now`, unless the clock has stepped back. */
  at: Time;
}

@Injectable()
export class RoundReader {
  private readonly rounds: Lookup<
    { operatorId: string; id: string; playerId: string },
    StoredRound & { balance: number; now: Time }
  >;

  constructor(
    database: Database,
    private readonly versions: TableVersionsService,
  ) {
    this.rounds = new Lookup(
      database,
      { operatorId: 'text', id: 'uuid', playerId: 'text' },
      sql`SELECT ${STORED_ROUND}, ${NOW} AS now,
                 ${builtInBalance('r.operator_id', 'asked.player_id', 'r.currency')} AS balance
          FROM rounds r WHERE r.id = asked.id AND r.operator_id = asked.operator_id`,
    );
  }

  async load(operatorId: string, id: string, playerId = ''): Promise<LoadedRound> {
    const round = found(
      await this.rounds.find(operatorId, { operatorId, id, playerId }),
      `round ${id}`,
    );
    return {
      round,
      pinned: await this.versions.pinnedBy(round),
      balance: round.balance,
      now: round.now,
      at: latestOf(round.now, round.events.at(-1)?.at),
    };
  }
}
