import { Injectable } from '@nestjs/common';
import { found } from '../platform/refusal';
import { secondsBetween, type Time } from '../platform/time';
import { PlayersService } from '../players/players.service';
import { isBlocked, nextBetAt } from '../players/protection';
import type { Door } from '../rounds/decide/admission';
import { checkTotals } from '../rounds/rounds.repository';
import { unpackPlayers } from '../rounds/stored/stored-round';
import { ViewsService } from '../rounds/views.service';
import { NotaryService } from '../sealing/notary.service';
import type { TableView } from '../tables/table.dto';
import { TablesService } from '../tables/tables.service';
import { WalletsService } from '../wallet/wallets.service';
import { bettingOf } from './betting';
import type { SessionView } from './session.dto';
import { type Standing, StandingRepository } from './standing.repository';

/** A session as it stands: all that a front-end needs to draw the table or resume. */
@Injectable()
export class StandingService {
  constructor(
    private readonly standings: StandingRepository,
    private readonly tables: TablesService,
    private readonly wallets: WalletsService,
    private readonly players: PlayersService,
    private readonly views: ViewsService,
    private readonly notary: NotaryService,
  ) {}

  async of(operatorId: string, id: string): Promise<SessionView> {
    const standing = found(await this.standings.of(operatorId, id), `session ${id}`);
    const { playerId, tableId, now, totals, startedAt, expiresAt, maxBet } = standing;
    checkTotals(totals, 'open a new session');
    const table = await this.tables.get(operatorId, tableId);
    const { currency, gameId } = table;
    const balance = await this.wallets
      .purse(standing.walletInUse)
      .balance(
        { operatorId, playerId, currency, sessionId: id, gameId, tableId },
        standing.builtInBalance,
      );
    const door = await this.doorOf(standing, table);
    const endedAt = standing.endedAt ?? (expiresAt <= now ? expiresAt : null);
    const blocked = isBlocked(standing, now);
    return {
      id,
      playerId,
      table,
      locale: standing.locale,
      balance,
      owed: standing.owed,
      betting: bettingOf(door, { playerId, maxBet, balance, endedAt }),
      openRoundId: door.round.players.some((other) => other.playerId === playerId)
        ? standing.roundId
        : null,
      lastRoundId: standing.lastRoundId,
      lastBets: standing.lastBets,
      nextServerSeedHash: standing.nextServerSeedHash,
      verifierKey: this.notary.verifierKey(operatorId),
      startedAt,
      expiresAt: endedAt ?? expiresAt,
      endedAt,
      now,
      totals,
      netResult: totals.paid - totals.staked,
      secondsPlayed: Math.max(0, Math.floor(secondsBetween(startedAt, endedAt ?? now))),
      realityCheckSeconds: standing.realityCheckSeconds,
      realityCheckDueAt: standing.realityCheckDueAt,
      blocked,
      nextBetAt: later(
        nextBetAt(standing.lastBetAt, table.minRoundSeconds, now),
        blocked ? standing.blockedUntil : null,
      ),
      lobbyUrl: standing.lobbyUrl,
      cashierUrl: standing.cashierUrl,
      displayIds: standing.displayIds ?? [],
      maxBet,
    };
  }

  private async doorOf(standing: Standing, table: TableView): Promise<Door> {
    const { operatorId, playerId, tableId, tableVersion, roundId, limited, now } = standing;
    const round = {
      id: roundId ?? '',
      status: standing.status ?? 'betting',
      deadline: roundId ? (standing.deadline ?? now) : null,
      players: unpackPlayers(standing.players),
      serverSeedHash: standing.nextServerSeedHash,
    };
    // A shared round takes bets on the terms that it opened with.
    const pinned =
      standing.status === 'betting' && tableVersion !== null
        ? await this.views.pinnedBy({ id: round.id, operatorId, tableId, tableVersion })
        : null;
    return {
      reading: standing,
      round,
      pinned: pinned ?? { terms: table },
      limits: limited?.limits ?? [],
      tallies: limited
        ? await this.players.talliesOf(operatorId, playerId, limited, table.currency, now)
        : [],
    };
  }
}

const later = (a: Time | null, b: Time | null): Time | null => (a && b && b > a ? b : (a ?? b));
