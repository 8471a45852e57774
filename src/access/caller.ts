import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { Terms } from '../evidence/record';
import type { Time } from '../platform/time';

export const KEY_ROLES = ['operator', 'auditor'] as const;
export type KeyRole = (typeof KEY_ROLES)[number];
export type Role = KeyRole | 'session';

/** Who makes a change: the holder of a key, or with no `keyId` the command line. */
export interface Author {
  operatorId: string;
  keyId: string | null;
}

export interface KeyCaller extends Author {
  role: KeyRole;
  keyId: string;
}

export interface SessionCaller {
  role: 'session';
  operatorId: string;
  sessionId: string;
  playerId: string;
  tableId: string;
  mode: Terms['mode'];
  currency: string;
  realityCheckDueAt: Time | null;
}

export type AnyCaller = KeyCaller | SessionCaller;

/** Provided by the sessions module, which this one may not import. */
export abstract class SessionTokens {
  abstract callerOf(tokenHash: string): Promise<SessionCaller | null>;
}

export const Caller = createParamDecorator(
  (_: unknown, context: ExecutionContext) =>
    context.switchToHttp().getRequest<{ caller: AnyCaller }>().caller,
);
