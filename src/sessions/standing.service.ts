import { Injectable } from '@nestjs/common';
import { found, secondsBetween } from '../infra/common';
import { SelfCheck } from '../infra/integrity';
import { SignerService } from '../log';
import { limitsAt, PlayersService } from '../players';
import {
  checkTotals,
  type Door,
  instanceKeyOf,
  SeedsService,
  unpackPlayers,
  ViewsService,
} from '../rounds';
import { TablesService, type TableView } from '../tables';
import { WalletsService } from '../wallet';
import { bettingOf, tightestLimitAt } from './betting';
import type { SessionView } from './session.dto';
import { type Standing, StandingRepository } from './standing.repository';

interface Read {
  standing: Standing;
  table: TableView;
  door: Door;
}

/** A session as it stands: all that a front-end needs to draw the table or resume. */
@Injectable()
export class StandingService {
  constructor(
    private readonly standings: StandingRepository,
    private readonly tables: TablesService,
    private readonly wallets: WalletsService,
    private readonly players: PlayersService,
    private readonly views: ViewsService,
    private readonly signer: SignerService,
    private readonly selfCheck: SelfCheck,
    private readonly seeds: SeedsService,
  ) {}

  async of(operatorId: string, id: string): Promise<SessionView> {
    return this.viewOf(await this.read(operatorId, id));
  }

  /** All that the database has of it. Reads in one `lane` share a connection. */
  async read(operatorId: string, id: string, lane?: string): Promise<Read> {
    const load = async () => found(await this.standings.of(operatorId, id, lane), `session ${id}`);
    let standing = await load();
    checkTotals(standing.totals, 'open a new session');
    const table = await this.tables.get(operatorId, standing.tableId);
    // The player must see the commitment that the next bet will be dealt from.
    if (!standing.roundId && !this.seeds.canDealNext(standing)) {
      await this.seeds.renew(instanceKeyOf({ ...standing, mode: table.mode }));
      standing = await load();
    }
    return { standing, table, door: await this.doorOf(standing, table) };
  }

  /** It may wait for the operator's wallet. */
  async viewOf({ standing, table, door }: Read): Promise<SessionView> {
    const {
      operatorId,
      id,
      playerId,
      tableId,
      now,
      totals,
      startedAt,
      expiresAt,
      maxBet,
      isSignedOut,
    } = standing;
    const { currency, gameId } = table;
    const provider = this.wallets.getProvider(standing.walletInUse);
    const balanceQuery = { operatorId, playerId, currency, sessionId: id, gameId, tableId };
    const balance = await provider.balance(balanceQuery, standing.builtInBalance);
    const endedAt = standing.endedAt ?? (expiresAt <= now ? expiresAt : null);
    return {
      id,
      playerId,
      table,
      locale: standing.locale,
      balance,
      owed: standing.owed,
      betting: bettingOf(door, { playerId, maxBet, balance, endedAt, provider, isSignedOut }),
      tightestLimit: tightestLimitAt(door),
      openRoundId: door.round.players.some((other) => other.playerId === playerId)
        ? standing.roundId
        : null,
      openStake: standing.openStake,
      lastRoundId: standing.lastRoundId,
      lastBets: standing.lastBets,
      nextServerSeedHash: standing.nextServerSeedHash,
      verifierKey: this.signer.verifierKey(operatorId),
      startedAt,
      expiresAt: endedAt ?? expiresAt,
      endedAt,
      now,
      totals,
      netResult: totals.paid - totals.staked,
      secondsPlayed: Math.max(0, Math.floor(secondsBetween(startedAt, endedAt ?? now))),
      realityCheckSeconds: standing.realityCheckSeconds,
      realityCheckDueAt: standing.realityCheckDueAt,
      lobbyUrl: standing.lobbyUrl,
      cashierUrl: standing.cashierUrl,
      displayIds: standing.displayIds ?? [],
      maxBet,
      policy: standing.policy ?? {},
    };
  }

  private async doorOf(standing: Standing, table: TableView): Promise<Door> {
    const { operatorId, playerId, tableId, tableVersion, roundId, limited, now } = standing;
    const round = {
      id: roundId ?? '',
      currency: table.currency,
      status: standing.status ?? 'betting',
      deadline: roundId ? (standing.deadline ?? now) : null,
      players: unpackPlayers(standing.players),
      serverSeedHash: standing.nextServerSeedHash,
    };
    // A shared round takes bets on the terms that it opened with.
    const config =
      standing.status === 'betting' && tableVersion !== null
        ? await this.views.findConfig({ id: round.id, operatorId, tableId, tableVersion })
        : null;
    const limits = limitsAt(limited?.limits ?? [], now);
    return {
      reading: { ...standing, sessionLost: standing.lost },
      hasPassedSelfCheck: this.selfCheck.hasPassed,
      round,
      config: config ?? { rules: table.rules, terms: table },
      limits,
      usages: limited
        ? await this.players.getUsages(
            operatorId,
            playerId,
            { ...limited, limits },
            table.currency,
            now,
          )
        : [],
    };
  }
}
