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
import { listExclusions, PlayersService } from '../players';
import { listGrants } from '../promotions';
import {
  findFinishes,
  listRounds,
  playerIn,
  type StoredRound,
  totalsOfPlayer,
  unpack,
} from '../rounds';
import { type ListedSession, listSessions, summaryOf } from '../sessions';
import { listWallets, searchWalletCalls } from '../wallet';
import { searchRefusedStakes } from './protection/protection.repository';
import { searchChanges, searchEntries } from './trail.repository';

type List = (query: PageQuery) => Promise<Page<object>>;

const LAUNCH_FIELDS = [
  'locale',
  'idleSeconds',
  'realityCheckSeconds',
  'lobbyUrl',
  'cashierUrl',
  'displayIds',
  'maxBet',
] as const;

const lineOf = (type: string, data: object) => `${JSON.stringify({ type, data })}\n`;

/** Exports all data about one player, and none about other players, for a data subject's access request. */
@Injectable()
export class PlayerDataService {
  constructor(
    private readonly heavy: HeavyReads,
    private readonly players: PlayersService,
  ) {}

  download(ctx: RequestContext, playerId: string): Promise<StreamableFile> {
    const file = { type: NDJSON, name: `${ctx.operatorId}-player.ndjson` };
    return this.heavy.download(ctx, file, (reader) => this.text(reader, ctx.operatorId, playerId));
  }

  /** The last line shows that the file was not cut short. */
  private async *text(reader: Reader, operatorId: string, playerId: string) {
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
    const subject = { subject: 'player', subjectId: playerId };
    return {
      exclusion: (page) => listExclusions(reader, { operatorId, playerId }, page),
      change: (page) => searchChanges(reader, operatorId, { ...page, ...subject }),
      roundChange: (page) => searchChanges(reader, operatorId, { ...own(page), subject: 'round' }),
      walletCallChange: (page) =>
        searchChanges(reader, operatorId, { ...own(page), subject: 'wallet' }),
      refusedStake: (page) => searchRefusedStakes(reader, operatorId, own(page)),
      grant: (page) => listGrants(reader, operatorId, own(page)),
      wallet: (page) => listWallets(reader, operatorId, own(page)),
      session: async (page) =>
        mapPage(await listSessions(reader, operatorId, own(page)), sessionOf),
      entry: (page) => searchEntries(reader, operatorId, own(page)),
      walletCall: (page) => searchWalletCalls(reader, operatorId, own(page)),
      round: async (page) => {
        const rows = await listRounds(reader, operatorId, { playerId }, new Keyset(page, uuid));
        const rounds = mapPage(rows, unpack);
        const finishes = await findFinishes(reader, operatorId, rounds.items);
        return mapPage(rounds, (round) => partIn(round, playerId, finishes.get(round.id)?.reason));
      },
    };
  }
}

/** The casino's reference may still open the player's account, so the export says only whether a reference exists. */
function sessionOf(session: ListedSession) {
  const launch = Object.fromEntries(LAUNCH_FIELDS.map((field) => [field, session[field]]));
  return { ...summaryOf(session), ...launch, hasReference: session.encryptedReference !== null };
}

/** The player's own seats and the dealer's cards. A shared round's reasons are left out, because they may name another player. */
function partIn(round: StoredRound, playerId: string, finishReason?: string) {
  const { id, tableId, gameId, currency, status, startedAt, endedAt, serverSeedHash, serverSeed } =
    round;
  const player = playerIn(round, playerId);
  return {
    ...{ id, tableId, gameId, currency, status, startedAt, endedAt, serverSeedHash, serverSeed },
    ...(player && { ...player, ...totalsOfPlayer(round, player) }),
    ...(round.players.length === 1 && { voidReason: round.voidReason, finishReason }),
    events: round.events.filter(
      (event) => !('seat' in event) || player?.seats.includes(event.seat as number),
    ),
  };
}
