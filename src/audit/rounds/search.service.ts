import { Injectable, type StreamableFile } from '@nestjs/common';
import { byLowestSeat } from '../../game/fairness';
import type { Reader } from '../../infra/db';
import {
  csvNamed,
  csvParts,
  HeavyReads,
  Keyset,
  mapPage,
  type Page,
  type RequestContext,
} from '../../infra/http';
import { uuid } from '../../infra/validation';
import { CurrenciesService } from '../../operators';
import {
  playerIn,
  type RoundRow,
  RoundsRepository,
  totalsOfPlayer,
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

  async rounds(ctx: RequestContext, query: RoundSearch): Promise<Page<RoundSummary>> {
    await this.currencies.check(ctx.operatorId, query.currency);
    return this.heavy.step(ctx, (reader) => this.page(reader, ctx.operatorId, query));
  }

  async csv(ctx: RequestContext, filter: RoundFilter): Promise<StreamableFile> {
    await this.currencies.check(ctx.operatorId, filter.currency);
    // A player's id has no control characters, so a line break cannot be part of one.
    const rowOf = (round: RoundSummary) => ({ ...round, playerIds: round.playerIds.join('\n') });
    return this.heavy.download(ctx, csvNamed('rounds'), (reader) =>
      csvParts(COLUMNS, async (page) =>
        mapPage(await this.page(reader, ctx.operatorId, { ...filter, ...page }), rowOf),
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
  const totals = player && totalsOfPlayer(round, player);
  return { playerStaked: totals?.staked, playerPaid: totals?.paid };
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
