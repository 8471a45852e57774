import { Refusal } from '../../infra/common';

export const SCOPES = [
  'read',
  'lobby',
  'sessions',
  'money',
  'players',
  'tables',
  'policy',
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

/** The other scopes that allow all that `scope` allows. */
export const widerThan = (scope: Scope): Scope[] => (scope === 'lobby' ? ['read'] : []);

export const allows = (held: readonly Scope[], scope: Scope): boolean =>
  [scope, ...widerThan(scope)].some((each) => held.includes(each));

export function checkScope(held: readonly Scope[], scope: Scope, why = 'This route needs'): void {
  if (allows(held, scope)) return;
  throw new Refusal(
    'forbidden',
    `${why} the scope ${scope}, and this key has ${held.join(', ')}.`,
    { scope },
  );
}
