import { Injectable, type StreamableFile } from '@nestjs/common';
import { Database } from '../../platform/database/database';
import { sql } from '../../platform/database/sql';
import { csvFile, everyItem } from '../../platform/http/csv';
import { uuid } from '../../platform/http/kinds';
import { Keyset, mapPage, type Page } from '../../platform/http/paging';
import { endedRoundsMatching, openRoundsMatching } from './filter';
import type { RoundFilter, RoundSearch, RoundSummary } from './search.dto';

const COLUMNS = [
  'id',
  'tableId',
  'gameId',
  'currency',
  'status',
  'startedAt',
  'endedAt',
  'playerIds',
  'staked',
  'paid',
  'voidReason',
] as const;

@Injectable()
export class Search {
  constructor(private readonly database: Database) {}

  async rounds(operatorId: string, query: RoundSearch): Promise<Page<RoundSummary>> {
    const keyset = new Keyset(query, uuid);
    const newest = keyset.window('listed_at', 'id');
    const { status } = query;
    const mayHaveEnded = status === undefined || status === 'settled' || status === 'void';
    const rows = await this.database.rows(sql<RoundSummary>`
      SELECT id, table_id, game_id, currency, status, started_at, ended_at, staked, paid, void_reason,
             ARRAY(SELECT player_id FROM round_players WHERE round_id = r.id ORDER BY seats[1]) AS player_ids
      FROM ((SELECT * FROM (${endedRoundsMatching(operatorId, query)}) ended WHERE ${mayHaveEnded} ${newest})
            UNION ALL
            (SELECT * FROM (${openRoundsMatching(operatorId, query)}) open WHERE true ${newest})) listed
      JOIN rounds r USING (id) WHERE true ${newest}`);
    return keyset.page(rows, (round) => [round.endedAt ?? round.startedAt, round.id]);
  }

  async csv(operatorId: string, filter: RoundFilter): Promise<StreamableFile> {
    // A player's id has no control characters, so a line break cannot be part of one.
    const rows = await everyItem(async (page) =>
      mapPage(await this.rounds(operatorId, { ...filter, ...page }), (round) => ({
        ...round,
        playerIds: round.playerIds.join('\n'),
      })),
    );
    return csvFile('rounds', COLUMNS, rows);
  }
}
