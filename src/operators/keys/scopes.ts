import { Refusal } from '../../infra/common';

export const SCOPES = ['read', 'sessions', 'money', 'players', 'tables', 'rounds', 'keys'] as const;
export type Scope = (typeof SCOPES)[number];

export const KEY_ROLES = ['operator', 'auditor'] as const;
export type KeyRole = (typeof KEY_ROLES)[number];

/** Of a key that names none. Spelt out, so that a scope added later is not given to them unasked. */
export const SCOPES_OF: Record<KeyRole, Scope[]> = {
  operator: ['read', 'sessions', 'money', 'players', 'tables', 'rounds'],
  auditor: ['read'],
};

export const roleFor = (scopes: readonly Scope[]): KeyRole =>
  scopes.every((scope) => scope === 'read') ? 'auditor' : 'operator';

export function checkScope(held: readonly Scope[], scope: Scope, why = 'This route needs'): void {
  if (held.includes(scope)) return;
  throw new Refusal(
    'forbidden',
    `${why} the scope ${scope}, and this key has ${held.join(', ')}.`,
    { scope },
  );
}
