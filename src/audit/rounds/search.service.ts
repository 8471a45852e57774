import { Injectable, type StreamableFile } from '@nestjs/common';
import { byLowestSeat } from '../../game/fairness';
import type { Reader } from '../../infra/db';
import {
  type Asker,
  csvNamed,
  csvParts,
  HeavyReads,
  Keyset,
  mapPage,
  type Page,
} from '../../infra/http';
import { uuid } from '../../infra/validation';
import { CurrenciesService } from '../../operators';
import {
  playerIn,
  type RoundRow,
  RoundsRepository,
  takingsOfPlayer,
  unpack,
  unpackPlayers,
} from '../../rounds';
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
  'deadline',
  'playerStaked',
  'playerPaid',
] as const;

@Injectable()
export class SearchService {
  constructor(
    private readonly heavy: HeavyReads,
    private readonly stored: RoundsRepository,
    private readonly currencies: CurrenciesService,
  ) {}

  async rounds(asker: Asker, query: RoundSearch): Promise<Page<RoundSummary>> {
    await this.currencies.check(asker.operatorId, query.currency);
    return this.heavy.step(asker, (reader) => this.page(reader, asker.operatorId, query));
  }

  async csv(asker: Asker, filter: RoundFilter): Promise<StreamableFile> {
    await this.currencies.check(asker.operatorId, filter.currency);
    // A player's id has no control characters, so a line break cannot be part of one.
    const rowOf = (round: RoundSummary) => ({ ...round, playerIds: round.playerIds.join('\n') });
    return this.heavy.download(asker, csvNamed('rounds'), (reader) =>
      csvParts(COLUMNS, async (page) =>
        mapPage(await this.page(reader, asker.operatorId, { ...filter, ...page }), rowOf),
      ),
    );
  }

  private async page(reader: Reader, operatorId: string, query: RoundSearch) {
    return mapPage(
      await this.stored.page(reader, operatorId, query, new Keyset(query, uuid)),
      (row) => ({ ...summaryOf(row), ...partOf(row, query.playerId) }),
    );
  }
}

function partOf(row: RoundRow, playerId: string | undefined) {
  if (!playerId) return {};
  const round = unpack(row);
  const player = playerIn(round, playerId);
  const takings = player && takingsOfPlayer(round, player);
  return { playerStaked: takings?.staked, playerPaid: takings?.paid };
}

function summaryOf(row: RoundRow): RoundSummary {
  const { id, tableId, gameId, currency, status, startedAt, endedAt, staked, paid, voidReason } =
    row;
  const playerIds = unpackPlayers(row.players)
    .toSorted(byLowestSeat)
    .map(({ playerId }) => playerId);
  return {
    id,
    tableId,
    gameId,
    currency,
    status,
    startedAt,
    endedAt,
    staked,
    paid,
    deadline: row.deadline,
    voidReason,
    playerIds,
  };
}
