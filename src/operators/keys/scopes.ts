import { Refusal } from '../../infra/common';

export const SCOPES = ['read', 'sessions', 'money', 'players', 'tables', 'rounds', 'keys'] as const;
export type Scope = (typeof SCOPES)[number];

/** What `--role` stands for, and what a key has that was stored with only a role. A later scope is not added here. */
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
