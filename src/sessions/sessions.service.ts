import { Injectable } from '@nestjs/common';
import { v7 as uuidv7 } from 'uuid';
import { found, invalidField, latestOf, secondsAfter, type Time } from '../infra/common';
import { Settings } from '../infra/config';
import { Keyring } from '../infra/crypto';
import { aboutPlayer, Database, queued, type Transaction } from '../infra/db';
import { HeavyReads, mapPage, type Page, type RequestContext } from '../infra/http';
import { type Author, ChangesService, hashOf, KeysService, OperatorsService } from '../operators';
import { enrolPlayer } from '../players';
import { instanceKeyOf, SeedsService } from '../rounds';
import { TablesService } from '../tables';
import { openWallet, ReferencesService } from '../wallet';
import type { NewSession } from './new-session.dto';
import { type SessionSearch, type SessionSummary, summaryOf } from './session-search.dto';
import { SessionStateService } from './session-state.service';
import type { OpenedSession } from './session.dto';
import { Session, SESSION_MAC } from './session.entity';
import { listSessions } from './sessions.repository';
import { TokensService } from './tokens.service';

const DEFAULT_IDLE_SECONDS = 30 * 60;

const realityCheckAfter = (now: Time, seconds: number | null) =>
  seconds === null ? null : secondsAfter(now, seconds);

const ending = ({ startedAt, expiresAt, endedAt }: Session, now: Time) => ({
  endedAt: endedAt ?? latestOf(startedAt, expiresAt < now ? expiresAt : now),
});

@Injectable()
export class SessionsService {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly keyring: Keyring,

    private readonly references: ReferencesService,
    private readonly tables: TablesService,
    private readonly tokens: TokensService,
    private readonly seeds: SeedsService,
    private readonly states: SessionStateService,
    private readonly keys: KeysService,
    private readonly operators: OperatorsService,
    private readonly changes: ChangesService,
    private readonly heavy: HeavyReads,
  ) {}

  async open(author: Author, asked: NewSession): Promise<OpenedSession> {
    const { operatorId, keyId } = author;
    const {
      playerId,
      tableId,
      locale = 'en',
      realityCheckSeconds = null,
      reference,
      maxBet = null,
    } = asked;
    const table = await this.tables.get(operatorId, tableId);
    if (maxBet !== null && maxBet < table.minBet)
      throw invalidField('maxBet', `must not be below the table's minBet, ${table.minBet}`);
    const token = this.tokens.newToken();
    const named = { id: uuidv7(), operatorId, playerId, tableId, tokenHash: hashOf(token), maxBet };
    const encryptedReference = reference
      ? this.references.encrypt({ ...named, sessionId: named.id }, reference)
      : null;
    const session = await this.database.transaction(queued(aboutPlayer(named)), async (tx) => {
      await this.keys.hold(tx, author);
      const policy = await this.operators.holdPolicy(tx, operatorId);
      const idleSeconds = Math.min(
        asked.idleSeconds ?? DEFAULT_IDLE_SECONDS,
        policy?.maxIdleSeconds ?? Infinity,
      );
      if (asked.themeId) await this.tables.checkTheme(tx, operatorId, tableId, asked.themeId);
      await this.seeds.prepare(tx, instanceKeyOf({ ...named, mode: table.mode }));
      await enrolPlayer(tx, operatorId, playerId);
      await openWallet(tx, { ...named, currency: table.currency });
      const startedAt = await tx.now();
      const opened = {
        ...named,
        mac: this.keyring.computeMac(SESSION_MAC, named),
        locale,
        idleSeconds,
        realityCheckSeconds,
        realityCheckDueAt: realityCheckAfter(startedAt, realityCheckSeconds),
        startedAt,
        expiresAt: secondsAfter(startedAt, idleSeconds),
        endedAt: null,
        keyId,
        themeId: asked.themeId ?? null,
        lost: 0,
        encryptedReference,
        lobbyUrl: asked.lobbyUrl ?? null,
        cashierUrl: asked.cashierUrl ?? null,
        displayIds: asked.displayIds ?? null,
      };
      await tx.repository(Session).insert(opened);
      return opened;
    });
    this.tokens.remember(session, table);
    const launchUrl = `${this.settings.publicUrl}/play#${token}`;
    return { ...(await this.states.getViewAtLaunch(operatorId, session.id)), token, launchUrl };
  }

  list(ctx: RequestContext, query: SessionSearch): Promise<Page<SessionSummary>> {
    return this.heavy.step(ctx, async (reader) =>
      mapPage(await listSessions(reader, ctx.operatorId, query), summaryOf),
    );
  }

  leave(operatorId: string, id: string): Promise<void> {
    return this.change(operatorId, id, ending);
  }

  /** A session that is already over stays as it is, and nothing is recorded. */
  end(author: Author, id: string, reason?: string): Promise<void> {
    return this.change(author.operatorId, id, async (session, now, tx) => {
      const change = {
        subject: 'player',
        subjectId: session.playerId,
        action: 'session_ended',
      } as const;
      if (session.endedAt === null && now < session.expiresAt)
        await this.changes.record(tx, author, { ...change, reason, after: { sessionId: id } });
      return ending(session, now);
    });
  }

  confirmRealityCheck(operatorId: string, id: string): Promise<void> {
    return this.change(operatorId, id, ({ realityCheckSeconds }, now) => ({
      realityCheckDueAt: realityCheckAfter(now, realityCheckSeconds),
    }));
  }

  private change(
    operatorId: string,
    id: string,
    changeOf: (
      session: Session,
      now: Time,
      tx: Transaction,
    ) => Partial<Session> | Promise<Partial<Session>>,
  ): Promise<void> {
    return this.database.transaction(queued(`${operatorId}/${id}`), async (tx) => {
      const [sessions, where] = [tx.repository(Session), { operatorId, id }];
      const session = await sessions.findOne({ where, lock: { mode: 'for_no_key_update' } });
      await sessions.update(
        where,
        await changeOf(found(session, `session ${id}`), await tx.now(), tx),
      );
    });
  }
}
