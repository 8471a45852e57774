import { Injectable, type StreamableFile } from '@nestjs/common';
import type { Reader } from '../../platform/database/database';
import { sql } from '../../platform/database/sql';
import { type Asker, HeavyReads } from '../../platform/heavy-reads';
import { csvNamed, csvParts } from '../../platform/http/csv';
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
  constructor(private readonly heavy: HeavyReads) {}

  rounds(asker: Asker, query: RoundSearch): Promise<Page<RoundSummary>> {
    return this.heavy.step(asker, (reader) => pageOfRounds(reader, asker.operatorId, query));
  }

  csv(asker: Asker, filter: RoundFilter): Promise<StreamableFile> {
    // A player's id has no control characters, so a line break cannot be part of one.
    const rowOf = (round: RoundSummary) => ({ ...round, playerIds: round.playerIds.join('\n') });
    return this.heavy.download(asker, csvNamed('rounds'), (reader) =>
      csvParts(COLUMNS, async (page) =>
        mapPage(await pageOfRounds(reader, asker.operatorId, { ...filter, ...page }), rowOf),
      ),
    );
  }
}

async function pageOfRounds(reader: Reader, operatorId: string, query: RoundSearch) {
  const keyset = new Keyset(query, uuid);
  const newest = keyset.window('listed_at', 'id');
  const { status } = query;
  const mayHaveEnded = status === undefined || status === 'settled' || status === 'void';
  const rows = await reader.rows(sql<RoundSummary>`
    SELECT id, table_id, game_id, currency, status, started_at, ended_at, staked, paid, void_reason,
           ARRAY(SELECT player_id FROM round_players WHERE round_id = r.id ORDER BY seats[1]) AS player_ids
    FROM ((SELECT * FROM (${endedRoundsMatching(operatorId, query)}) ended WHERE ${mayHaveEnded} ${newest})
          UNION ALL
          (SELECT * FROM (${openRoundsMatching(operatorId, query)}) open WHERE true ${newest})) listed
    JOIN rounds r USING (id) WHERE true ${newest}`);
  return keyset.page(rows, (round) => [round.endedAt ?? round.startedAt, round.id]);
}
