import { Injectable } from '@nestjs/common';
import { found, secondsBetween } from '../infra/common';
import { Settings } from '../infra/config';
import { SignerService } from '../log';
import { paceUnder } from '../operators';
import { GREEN } from '../palette';
import { paceEndOf } from '../players';
import {
  type BettingState,
  checkTotals,
  heldSeatsAt,
  playerIn,
  PlayStateService,
  RepairsService,
} from '../rounds';
import { TablesService, type TableView } from '../tables';
import { ThemesService } from '../themes';
import { type RecentBalance, type VersionedBalances, WalletsService } from '../wallet';
import { bettingOf, freeChipsAt, tightestLimitAt } from './betting';
import { type SessionRow, SessionStateRepository } from './session-state.repository';
import type { SessionView } from './session.dto';

interface SessionState {
  row: SessionRow;
  table: TableView;
  state: BettingState;
}

/** A session as it stands: all that a front-end needs to draw the table or resume. */
@Injectable()
export class SessionStateService {
  constructor(
    private readonly rows: SessionStateRepository,
    private readonly states: PlayStateService,
    private readonly repairs: RepairsService,
    private readonly tables: TablesService,
    private readonly themes: ThemesService,
    private readonly wallets: WalletsService,
    private readonly signer: SignerService,
    private readonly settings: Settings,
  ) {}

  async getView(operatorId: string, id: string): Promise<SessionView> {
    return this.buildView(await this.prepare(operatorId, id));
  }

  /** Some wallets refuse any call until the casino's launch has returned, so the operator's wallet is not asked. */
  async getViewAtLaunch(operatorId: string, id: string): Promise<SessionView> {
    const session = await this.prepare(operatorId, id);
    const provider = this.wallets.getProvider(session.row.walletInUse);
    return this.viewOf(session, provider.external ? undefined : provider.knownBalance(session.row));
  }

  /** It replaces a stale seed, because the player must see the commitment that the next bet will be dealt from. */
  async prepare(operatorId: string, id: string, lane?: string): Promise<SessionState> {
    const { state, ...rest } = await this.load(operatorId, id, lane);
    if (state.kind !== 'damaged' || state.fault !== 'stale_seed') return { state, ...rest };
    await this.repairs.repair(state);
    return this.load(operatorId, id, lane);
  }

  /** It may wait for the operator's wallet. */
  async buildView(
    session: SessionState,
    recentBalance?: RecentBalance | null,
  ): Promise<SessionView> {
    const {
      operatorId,
      id: sessionId,
      sessionPlayerId: playerId,
      tableId,
      walletInUse,
    } = session.row;
    const { currency, gameId } = session.table;
    const owner = { operatorId, playerId, currency, sessionId, gameId, tableId };
    const provider = this.wallets.getProvider(walletInUse);
    return this.viewOf(session, await provider.balance(owner, session.row, recentBalance));
  }

  /** `balances` is absent if the wallet was not asked. */
  private viewOf({ row, table, state }: SessionState, balances?: VersionedBalances): SessionView {
    const { operatorId, id, now, totals, expiresAt, maxBet, isSignedOut } = row;
    const { sessionPlayerId: playerId, sessionStartedAt: startedAt } = row;
    const provider = this.wallets.getProvider(row.walletInUse);
    const { balance, bonusBalance, balanceVersion = null } = balances ?? {};
    const endedAt = row.endedAt ?? (expiresAt <= now ? expiresAt : null);
    const theme = row.theme ? this.themes.buildView(operatorId, row.theme) : undefined;
    return {
      id,
      playerId,
      table: { ...table, feltColour: row.shownTable.feltColour ?? theme?.colours?.felt ?? GREEN },
      theme,
      locale: row.locale,
      balance: balance ?? null,
      bonusBalance,
      balanceVersion,
      owed: row.owedInCurrency,
      externalWallet: provider.external,
      betting: bettingOf(state, { playerId, maxBet, balance, endedAt, provider, isSignedOut }),
      ownExclusion: row.ownExclusion ?? undefined,
      pacedUntil:
        paceEndOf(row.lastBetAt, paceUnder(row.policy, state.config.terms), now) ?? undefined,
      otherRoundId: row.openElsewhere ?? undefined,
      tightestLimit: tightestLimitAt(state),
      openRoundId: playerIn(state.round, playerId) ? row.roundId : null,
      openStake: row.openStake,
      lastRoundId: row.lastRoundId,
      lastBets: row.lastBets ?? [],
      heldSeats: heldSeatsAt(state).map(({ seat, until, ...hold }) => ({
        seat,
        mine: hold.playerId === playerId,
        until,
      })),
      freeChips: freeChipsAt(state),
      nextServerSeedHash:
        (row.status === 'betting' && row.serverSeedHash) || row.nextServerSeedHash,
      verifierKey: this.signer.verifierKey(operatorId),
      startedAt,
      expiresAt: endedAt ?? expiresAt,
      endedAt,
      now,
      totals,
      netResult: totals.paid - totals.staked,
      secondsPlayed: Math.max(0, Math.floor(secondsBetween(startedAt, endedAt ?? now))),
      realityCheckSeconds: row.realityCheckSeconds,
      realityCheckDueAt: row.realityCheckDueAt,
      lobbyUrl: row.lobbyUrl,
      cashierUrl: row.cashierUrl,
      displayIds: row.displayIds ?? [],
      maxBet,
      policy: row.policy ?? {},
      sandbox: this.settings.isSandbox || undefined,
    };
  }

  private async load(operatorId: string, id: string, lane?: string) {
    const row = found(await this.rows.find(operatorId, id, lane), `session ${id}`);
    checkTotals(row.totals, 'open a new session');
    const table = await this.tables.getView(row.shownTable, row.policy);
    return { row, table, state: await this.states.load(row, row.sessionPlayerId) };
  }
}
