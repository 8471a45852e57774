import { createParamDecorator, type ExecutionContext, SetMetadata } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Terms } from '../../evidence';
import type { Time } from '../../infra/common';
import type { RequestContext } from '../../infra/http';
import type { Scope } from '../keys/scopes';
import { partnerAccountOf } from '../operator.entity';

/** Who makes a change. `keyId` is null if the change was not made with a key. */
export interface Author {
  operatorId: string;
  keyId: string | null;
}

/** The author of a change that the command line or a server makes. */
export const byHost = (operatorId: string): Author => ({ operatorId, keyId: null });

export interface KeyCaller extends Author {
  type: 'key';
  keyId: string;
  scopes: Scope[];
  expiresAt: Time | null;
  /** The partner that holds the key. */
  partnerId: string | null;
}

/** Whether a partner's key acts for the partner itself, and not at one of its operators. */
export const isAtPartnerAccount = ({ operatorId, partnerId }: KeyCaller): boolean =>
  partnerId !== null && operatorId === partnerAccountOf(partnerId);

export interface SessionCaller {
  type: 'session';
  operatorId: string;
  sessionId: string;
  playerId: string;
  tableId: string;
  mode: Terms['mode'];
  currency: string;
  gameId: string;
  startedAt: Time;
  /** The session's own cap on a seat's first bet. */
  maxBet: number | null;
}

export type AnyCaller = KeyCaller | SessionCaller;

/** Provided by the sessions module, which this one may not import. */
export abstract class SessionTokens {
  /** Says from the token alone, with no query, whether a server made it. */
  abstract looksGenuine(token: string): boolean;
  abstract findCaller(tokenHash: string): Promise<SessionCaller | null>;
  /** Refuses a session that has ended, and keeps a live one alive. */
  abstract confirm(caller: SessionCaller): Promise<unknown>;
}

export const CONFIRMS_SESSION = Symbol('confirms session');

/** The route confirms the session along with its own first read, saving the guard a round trip. */
export const ConfirmsSession = (): MethodDecorator => SetMetadata(CONFIRMS_SESSION, true);

export const Caller = createParamDecorator(
  (_: unknown, context: ExecutionContext) =>
    context.switchToHttp().getRequest<{ caller: AnyCaller }>().caller,
);

/** The context of a heavy read. Its signal aborts when the caller disconnects. */
export const Ctx = createParamDecorator((_: unknown, context: ExecutionContext): RequestContext => {
  const { caller, id } = context.switchToHttp().getRequest<{ caller: AnyCaller; id: string }>();
  const { raw } = context.switchToHttp().getResponse<FastifyReply>();
  const left = new AbortController();
  if (raw.destroyed) left.abort();
  else raw.once('close', () => left.abort());
  return { operatorId: caller.operatorId, requestId: id, signal: left.signal };
});
