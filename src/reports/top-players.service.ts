import { Injectable } from '@nestjs/common';
import { type ExactAsText, findTooLarge, parseSums, toJsonRows } from '../infra/common';
import { sql } from '../infra/db';
import type { RequestContext } from '../infra/http';
import { ReportReader } from './report-reader.service';
import { revenueByPlayer } from './revenue.repository';
import type { Coverage } from './rollups/coverage';
import { PLAYER_SUMS } from './rollups/rollup-tables';
import { RollupsService } from './rollups/rollups.service';
import { RESULT_SUMS } from './statement.dto';
import {
  TOP_PLAYERS,
  type TopPlayer,
  type TopPlayers,
  type TopPlayersQuery,
  type TopPlayersReport,
} from './top-players.dto';

/** Postgres ranks the players, so their number has no limit. */
const topPlayers = (coverage: Coverage, limit: number) => sql<ExactAsText<TopPlayer>>`
  SELECT player_id, currency, rounds, stakes, payouts, net FROM (
    SELECT *, row_number() OVER (PARTITION BY currency, net > 0 ORDER BY abs(net) DESC, player_id) AS place
    FROM (SELECT *, payouts - stakes AS net FROM (${revenueByPlayer(coverage.rows(PLAYER_SUMS))}) sums) results
    WHERE net <> 0) ranked
  WHERE place <= ${limit} ORDER BY currency, place`;

@Injectable()
export class TopPlayersService {
  constructor(
    private readonly reader: ReportReader,
    private readonly rollups: RollupsService,
  ) {}

  async report(ctx: RequestContext, query: TopPlayersQuery): Promise<TopPlayersReport> {
    const { operatorId } = ctx;
    const { layout, sweep, rows } = await this.reader.read(ctx, query, async (tx) => {
      const coverage = await this.rollups.findCoverage(tx, {
        ...query,
        operatorId,
        byPlayer: true,
      });
      const sums = await tx.rows(topPlayers(coverage, query.limit ?? TOP_PLAYERS));
      return {
        sweep: coverage.sweep,
        rows: sums.map((row) => parseSums<TopPlayer>(row, RESULT_SUMS)),
      };
    });
    const currenciesTooLarge = findTooLarge(rows);
    const { real, play } = layout.splitByMoney(toJsonRows<TopPlayer>(rows, currenciesTooLarge));
    return {
      ...layout.period,
      sweep,
      currenciesTooLarge,
      real: splitByResult(real),
      play: splitByResult(play),
    };
  }
}

const splitByResult = (players: TopPlayer[]): TopPlayers => ({
  winners: players.filter(({ net }) => net > 0),
  losers: players.filter(({ net }) => net < 0),
});
