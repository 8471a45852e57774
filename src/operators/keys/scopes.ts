import { Refusal } from '../../infra/common';

export const SCOPES = [
  'read',
  'sessions',
  'money',
  'players',
  'tables',
  'rounds',
  'promotions',
  'webhooks',
  'keys',
  'operators',
] as const;
export type Scope = (typeof SCOPES)[number];

/** The scopes that `--role` gives to a new key. */
export const ROLE_SCOPES = {
  operator: SCOPES.filter((scope) => scope !== 'keys' && scope !== 'operators'),
  auditor: ['read'],
} satisfies Record<string, Scope[]>;

/** The scopes of an old key that was stored with only a role. Such a key must not gain new scopes. */
export const STORED_ROLE_SCOPES = {
  operator: ['read', 'sessions', 'money', 'players', 'tables', 'rounds'],
  auditor: ['read'],
} satisfies Record<string, Scope[]>;

export function checkScope(held: readonly Scope[], scope: Scope, why = 'This route needs'): void {
  if (held.includes(scope)) return;
  throw new Refusal(
    'forbidden',
    `${why} the scope ${scope}, and this key has ${held.join(', ')}.`,
    { scope },
  );
}
