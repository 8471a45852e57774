import { Injectable } from '@nestjs/common';
import { v7 as uuidv7 } from 'uuid';
import { hashOf } from '../access/credentials';
import { aboutPlayer, Database } from '../platform/database/database';
import { Keyring } from '../platform/keyring';
import { found, Refusal } from '../platform/refusal';
import { Settings } from '../platform/settings';
import { latestOf, secondsAfter, secondsBetween, type Time } from '../platform/time';
import { PlayersRepository } from '../players/players.repository';
import { isBlocked, nextBetAt } from '../players/protection';
import { SeedsService } from '../rounds/seeds.service';
import { placeOf } from '../rounds/stored/place.entity';
import { unpackPlayers } from '../rounds/stored/stored-round';
import { NotaryService } from '../sealing/notary.service';
import { TablesService } from '../tables/tables.service';
import { WalletsRepository } from '../wallet/wallets.repository';
import { WalletsService } from '../wallet/wallets.service';
import type { NewSession } from './new-session.dto';
import type { OpenedSession, SessionView } from './session.dto';
import { type Session, SESSION_MAC } from './session.entity';
import { SessionsRepository } from './sessions.repository';
import { TokensService } from './tokens.service';

const DEFAULT_IDLE_SECONDS = 30 * 60;

const realityCheckAfter = (now: Time, seconds: number | null) =>
  seconds === null ? null : secondsAfter(now, seconds);

@Injectable()
export class SessionsService {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly keyring: Keyring,
    private readonly sessions: SessionsRepository,
    private readonly players: PlayersRepository,
    private readonly wallets: WalletsRepository,
    private readonly balances: WalletsService,
    private readonly tables: TablesService,
    private readonly tokens: TokensService,
    private readonly seeds: SeedsService,
    private readonly notary: NotaryService,
  ) {}

  async open(operatorId: string, asked: NewSession): Promise<OpenedSession> {
    const {
      playerId,
      tableId,
      locale = 'en',
      idleSeconds = DEFAULT_IDLE_SECONDS,
      realityCheckSeconds = null,
    } = asked;
    const table = await this.tables.get(operatorId, tableId);
    const token = this.tokens.newToken();
    const named = { id: uuidv7(), operatorId, playerId, tableId, tokenHash: hashOf(token) };
    const session = await this.database.transactionAbout(aboutPlayer(named), async (tx) => {
      await this.seeds.prepare(tx, placeOf({ ...named, mode: table.mode }));
      await this.players.enrol(tx, operatorId, playerId);
      await this.wallets.open(tx, { ...named, currency: table.currency });
      const startedAt = await tx.now();
      const opened = {
        ...named,
        mac: this.keyring.macOf(SESSION_MAC, named),
        locale,
        idleSeconds,
        realityCheckSeconds,
        realityCheckDueAt: realityCheckAfter(startedAt, realityCheckSeconds),
        startedAt,
        expiresAt: secondsAfter(startedAt, idleSeconds),
        endedAt: null,
      };
      await this.sessions.insert(tx, opened);
      return opened;
    });
    this.tokens.remember(session, table);
    const launchUrl = `${this.settings.publicUrl}/play#${token}`;
    return { ...(await this.get(operatorId, session.id)), token, launchUrl };
  }

  end(operatorId: string, id: string): Promise<void> {
    return this.change(operatorId, id, ({ startedAt, expiresAt, endedAt }, now) => ({
      endedAt: endedAt ?? latestOf(startedAt, expiresAt < now ? expiresAt : now),
    }));
  }

  confirmRealityCheck(operatorId: string, id: string): Promise<void> {
    return this.change(operatorId, id, ({ realityCheckSeconds }, now) => ({
      realityCheckDueAt: realityCheckAfter(now, realityCheckSeconds),
    }));
  }

  /** All that a front-end needs to draw the table or resume. */
  async get(operatorId: string, id: string): Promise<SessionView> {
    const session = found(await this.sessions.standingOf(operatorId, id), `session ${id}`);
    const { playerId, now, totals, startedAt, expiresAt } = session;
    if (![totals.staked, totals.paid].every(Number.isSafeInteger)) {
      throw new Refusal(
        'invalid_request',
        'This session’s totals are out of range: open a new one.',
      );
    }
    const table = await this.tables.get(operatorId, session.tableId);
    const { balance } = await this.balances.get({ operatorId, playerId, currency: table.currency });
    const endedAt = session.endedAt ?? (expiresAt <= now ? expiresAt : null);
    const blocked = isBlocked(session, now);
    return {
      id,
      playerId,
      table,
      locale: session.locale,
      balance,
      openRoundId: unpackPlayers(session.players).some((other) => other.playerId === playerId)
        ? session.roundId
        : null,
      lastBets: session.lastBets,
      nextServerSeedHash: session.nextServerSeedHash,
      verifierKey: this.notary.verifierKey(operatorId),
      startedAt,
      expiresAt: endedAt ?? expiresAt,
      endedAt,
      now,
      totals,
      netResult: totals.paid - totals.staked,
      secondsPlayed: Math.max(0, Math.floor(secondsBetween(startedAt, endedAt ?? now))),
      realityCheckSeconds: session.realityCheckSeconds,
      realityCheckDueAt: session.realityCheckDueAt,
      blocked,
      nextBetAt: later(
        nextBetAt(session.lastBetAt, table.minRoundSeconds, now),
        blocked ? session.blockedUntil : null,
      ),
    };
  }

  private change(
    operatorId: string,
    id: string,
    changeOf: (session: Session, now: Time) => Partial<Session>,
  ): Promise<void> {
    return this.database.transactionAbout(`${operatorId}/${id}`, async (tx) => {
      const session = found(await this.sessions.lock(tx, operatorId, id), `session ${id}`);
      await this.sessions.update(tx, session, changeOf(session, await tx.now()));
    });
  }
}

const later = (a: Time | null, b: Time | null): Time | null => (a && b && b > a ? b : (a ?? b));
