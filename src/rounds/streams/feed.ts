import { Injectable } from '@nestjs/common';
import type { Rules } from '../../engine/rules';
import { Database } from '../../platform/database/database';
import { inHalves } from '../../platform/database/halves';
import { RowSet } from '../../platform/database/row-set';
import { sql } from '../../platform/database/sql';
import { TableVersionsService } from '../../tables/table-versions.service';
import type { WalletKey } from '../../wallet/wallet.entity';
import { builtInBalance } from '../../wallet/wallets';
import { RoundViews } from '../round-views';
import { STORED_ROUND, type StoredRound } from '../stored/stored-round';
import type { Stream } from './stream';

type Seen = Pick<StoredRound, 'id' | 'version'>;

interface Moved {
  round: StoredRound;
  rules: Rules;
}

const SEEN = new RowSet<Seen>({ id: 'uuid', version: 'int' });
const WALLETS = new RowSet<WalletKey>({ operatorId: 'text', playerId: 'text', currency: 'text' });

/** Brings streams up to date from the database, in two queries however many there are. */
@Injectable()
export class Feed {
  constructor(
    private readonly database: Database,
    private readonly versions: TableVersionsService,
    private readonly views: RoundViews,
  ) {}

  /** Says whether a round ended, since the next may already be waiting. */
  async refresh(streams: readonly Stream[]): Promise<boolean> {
    const moved = await this.movedRounds(streams);
    const behind = streams.flatMap((stream) => {
      const news = moved.get(stream.roundId);
      return news && news.round.version > stream.version ? [{ stream, ...news }] : [];
    });
    if (behind.length === 0) return false;

    const balances = await this.database.byKey(sql<{ balance: number }>`
      SELECT ${builtInBalance('asked.operator_id', 'asked.player_id', 'asked.currency')} AS balance
      FROM ${WALLETS.numbered(behind.map(({ stream }) => stream.caller))} asked ORDER BY ordinal`);
    for (const [index, { stream, round, rules }] of behind.entries()) {
      // Asking an operator's wallet for every viewer on every card would flood it.
      const balance = round.walletId ? null : (balances[index]?.balance ?? null);
      stream.show(round, this.views.of(round, rules, stream.caller.playerId, balance));
    }
    return behind.some(({ round }) => round.endedAt);
  }

  private async movedRounds(streams: readonly Stream[]): Promise<Map<string, Moved>> {
    const oldest = new Map<string, number>();
    for (const { roundId, version } of streams) {
      oldest.set(roundId, Math.min(version, oldest.get(roundId) ?? version));
    }
    const seen = Array.from(oldest, ([id, version]) => ({ id, version }));
    const moved = await inHalves(
      seen,
      (some) => this.read(some),
      ({ id }, error) => this.views.report(id, error),
    );
    return new Map(moved.map((news) => [news.round.id, news]));
  }

  private async read(seen: Seen[]): Promise<Moved[]> {
    const rounds = await this.database.byKey(sql<StoredRound>`
      SELECT ${STORED_ROUND} FROM ${SEEN.of(seen)} seen,
      LATERAL (SELECT * FROM rounds WHERE id = seen.id AND version > seen.version LIMIT 1) r`);
    return Promise.all(
      rounds.map(async (round) => ({ round, rules: (await this.versions.pinnedBy(round)).rules })),
    );
  }
}
