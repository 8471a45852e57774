import { Injectable } from '@nestjs/common';
import type { Reader } from '../infra/db';
import { Keyset, type Period } from '../infra/http';
import { uuid } from '../infra/validation';
import { mayHaveAmounts, RollupsService } from '../reports';
import { type Filter, findNthNewestEnd, findTableIds, listRounds } from '../rounds';
import { summarizeRounds } from './rounds/round-summary';
import type { RoundSearch } from './rounds/search.dto';
import type { EntrySearch } from './trail.dto';
import { searchEntries } from './trail.repository';

/** A search by game or currency first tries the rounds of this many pages. */
const RECENT_PAGES = 10;

/** Searches rounds and the ledger. Where no index serves a filter, it skips the rollups that have no match. */
@Injectable()
export class HistorySearchService {
  constructor(private readonly rollups: RollupsService) {}

  findEntries(reader: Reader, operatorId: string, query: EntrySearch) {
    const { playerId, roundId, transactionId, reference, currency } = query;
    if (playerId || roundId || transactionId || reference || !currency)
      return searchEntries(reader, operatorId, query);
    return searchEntries(reader, operatorId, query, ({ latest }) =>
      this.rollups.findSpans(reader, { ...query, operatorId, latest }, (contents) =>
        contents.currencies.includes(currency),
      ),
    );
  }

  async findSummaries(reader: Reader, operatorId: string, query: RoundSearch) {
    const page = await this.findRounds(reader, operatorId, query);
    return summarizeRounds(reader, operatorId, page, query.playerId);
  }

  async findRounds(reader: Reader, operatorId: string, query: RoundSearch) {
    const keyset = new Keyset(query, uuid);
    if (query.playerId || query.sessionId) return listRounds(reader, operatorId, query, keyset);
    const filter = { ...query, tableIds: await findTableIds(reader, operatorId, query) };
    const spans = this.findSpansOfRounds(reader, operatorId, filter, keyset);
    return listRounds(reader, operatorId, filter, keyset, spans);
  }

  private async *findSpansOfRounds(
    reader: Reader,
    operatorId: string,
    filter: Filter,
    keyset: Keyset,
  ): AsyncGenerator<Period> {
    const { tableIds = [], minStaked, maxStaked, minPaid, maxPaid } = filter;
    const rest = { from: filter.from, to: filter.to };
    // Each table would give a whole page, so a game that has many busy tables is found sooner among the latest rounds.
    if (tableIds.length > 1) {
      const count = RECENT_PAGES * keyset.size;
      const since = await findNthNewestEnd(reader, operatorId, rest, keyset, count);
      if (since) {
        yield { from: since, to: rest.to };
        rest.to = since;
      }
    }
    if ((minStaked ?? maxStaked ?? minPaid ?? maxPaid) === undefined) {
      yield rest;
    } else {
      const query = { ...rest, operatorId, latest: keyset.latest };
      yield* this.rollups.findSpans(reader, query, (contents) => mayHaveAmounts(contents, filter));
    }
  }
}
