import { Refusal } from '../../infra/common';

export const SCOPES = ['read', 'sessions', 'money', 'players', 'tables', 'rounds', 'keys'] as const;
export type Scope = (typeof SCOPES)[number];

/** The scopes of `--role`, and of an old key that has only a role. Do not add new scopes here. */
export const ROLE_SCOPES = {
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
