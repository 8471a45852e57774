import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Logger } from '../infra/config';
import { Keyring } from '../infra/crypto';
import {
  checkLive,
  newCredential,
  PREFIXES,
  type SessionCaller,
  type SessionTokens,
} from '../operators';
import { type Session, SESSION_MAC } from './session.entity';
import { type Seating, SessionsRepository } from './sessions.repository';

const RANDOM_BYTES = 24;
const TAG_BYTES = 8;

@Injectable()
export class TokensService implements SessionTokens {
  /** Whom a token stands for never changes. Whether it is in force is read on every request. */
  private readonly known = new LRUCache<string, SessionCaller>({ max: 50_000 });

  constructor(
    private readonly sessions: SessionsRepository,
    private readonly keyring: Keyring,
    private readonly logger: Logger,
  ) {}

  /** It ends in a tag, by which any server can tell it from a guess without asking the database. */
  newToken(random = randomBytes(RANDOM_BYTES) as Buffer): string {
    const tag = Buffer.from(this.keyring.mac('token/tag', random.toString('hex')), 'hex').subarray(
      -TAG_BYTES,
    );
    return newCredential('token', Buffer.concat([random, tag]));
  }

  looksGenuine(token: string): boolean {
    const bytes = Buffer.from(token.slice(PREFIXES.token.length), 'base64url');
    return token === this.newToken(bytes.subarray(0, RANDOM_BYTES));
  }

  async findCaller(tokenHash: string): Promise<SessionCaller | null> {
    const known = this.known.get(tokenHash);
    if (known) return known;
    const session = await this.sessions.findByToken(tokenHash);
    if (!session) return null;
    if (this.keyring.isAuthentic(SESSION_MAC, session)) return this.remember(session, session);
    this.logger.error(
      { operatorId: session.operatorId, sessionId: session.id },
      'a session was forged or edited',
    );
    return null;
  }

  remember(session: Session, { mode, currency, gameId }: Seating): SessionCaller {
    const { operatorId, id: sessionId, playerId, tableId, startedAt, maxBet } = session;
    const caller = {
      type: 'session',
      operatorId,
      sessionId,
      playerId,
      tableId,
      mode,
      currency,
      gameId,
      startedAt,
      maxBet,
    } as const;
    this.known.set(session.tokenHash, caller);
    return caller;
  }

  async confirm(caller: SessionCaller): Promise<void> {
    const liveness = await this.sessions.findLiveness(caller);
    checkLive(liveness);
    if (liveness.needsRenewal) await this.sessions.renew(caller);
  }
}
