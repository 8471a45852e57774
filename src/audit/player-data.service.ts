import { Injectable, type StreamableFile } from '@nestjs/common';
import { NDJSON } from '../evidence';
import { timeOf } from '../infra/common';
import type { Reader } from '../infra/db';
import {
  HeavyReads,
  Keyset,
  mapPage,
  type Page,
  type PageQuery,
  pagesOf,
  type RequestContext,
} from '../infra/http';
import { uuid } from '../infra/validation';
import { ExclusionsRepository, PlayersService } from '../players';
import { playerIn, type RoundRow, RoundsRepository, totalsOfPlayer, unpack } from '../rounds';
import { type ListedSession, SessionsRepository, summaryOf } from '../sessions';
import { viewOfAuditEntry, WalletCallsRepository, WalletsRepository } from '../wallet';
import { TrailRepository } from './trail.repository';

type List = (query: PageQuery) => Promise<Page<object>>;

const lineOf = (type: string, data: object) => `${JSON.stringify({ type, data })}\n`;

/** All that is held about one player, as a request for access needs it. */
@Injectable()
export class PlayerDataService {
  constructor(
    private readonly heavy: HeavyReads,
    private readonly players: PlayersService,
    private readonly exclusions: ExclusionsRepository,
    private readonly sessions: SessionsRepository,
    private readonly wallets: WalletsRepository,
    private readonly calls: WalletCallsRepository,
    private readonly rounds: RoundsRepository,
    private readonly trail: TrailRepository,
  ) {}

  download(ctx: RequestContext, playerId: string): Promise<StreamableFile> {
    const file = { type: NDJSON, name: `${ctx.operatorId}-player.ndjson` };
    return this.heavy.download(ctx, file, (reader) => this.text(reader, ctx.operatorId, playerId));
  }

  /** The last line tells a whole file from one that was cut short. */
  private async *text(
    reader: Reader,
    operatorId: string,
    playerId: string,
  ): AsyncGenerator<string, void> {
    const player = await this.players.get(operatorId, playerId);
    yield lineOf('player', { operator: operatorId, generatedAt: timeOf(Date.now()), ...player });
    const counts: Record<string, number> = {};
    for (const [type, list] of Object.entries(this.listsOf(reader, operatorId, playerId))) {
      for await (const items of pagesOf(list)) {
        counts[type] = (counts[type] ?? 0) + items.length;
        if (items.length > 0) yield items.map((item) => lineOf(type, item)).join('');
      }
    }
    yield lineOf('end', counts);
  }

  private listsOf(reader: Reader, operatorId: string, playerId: string): Record<string, List> {
    const own = (page: PageQuery) => ({ ...page, playerId });
    return {
      exclusion: (page) => this.exclusions.page(reader, { operatorId, playerId }, page),
      change: (page) =>
        this.trail.searchChanges(reader, operatorId, {
          ...page,
          subject: 'player',
          subjectId: playerId,
        }),
      wallet: (page) => this.wallets.page(reader, operatorId, own(page)),
      session: async (page) =>
        mapPage(await this.sessions.page(reader, operatorId, own(page)), sessionOf),
      entry: async (page) =>
        mapPage(await this.trail.searchEntries(reader, operatorId, own(page)), viewOfAuditEntry),
      walletCall: (page) => this.calls.search(reader, operatorId, own(page)),
      round: async (page) =>
        mapPage(
          await this.rounds.page(reader, operatorId, { playerId }, new Keyset(page, uuid)),
          (row) => partIn(row, playerId),
        ),
    };
  }
}

/** The casino's reference may still open the player's account, so the export says only whether there is one. */
function sessionOf(session: ListedSession) {
  const { locale, idleSeconds, realityCheckSeconds, lobbyUrl, cashierUrl, displayIds, maxBet } =
    session;
  const launch = {
    locale,
    idleSeconds,
    realityCheckSeconds,
    lobbyUrl,
    cashierUrl,
    displayIds,
    maxBet,
  };
  return { ...summaryOf(session), ...launch, hasReference: session.encryptedReference !== null };
}

/** The player's own seats and the dealer's cards. At a shared table a void's reason may speak of someone else. */
function partIn(row: RoundRow, playerId: string) {
  const round = unpack(row);
  const { id, tableId, gameId, currency, status, startedAt, endedAt, serverSeedHash, serverSeed } =
    round;
  const player = playerIn(round, playerId);
  return {
    ...{ id, tableId, gameId, currency, status, startedAt, endedAt, serverSeedHash, serverSeed },
    ...(player && { ...player, ...totalsOfPlayer(round, player) }),
    voidReason: round.players.length === 1 ? round.voidReason : undefined,
    events: round.events.filter(
      (event) => !('seat' in event) || player?.seats.includes(event.seat as number),
    ),
  };
}
