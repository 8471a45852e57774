import type { Time } from './time';

export const REFUSALS = {
  invalid_request: [400, 'The request is malformed'],
  unauthenticated: [401, 'The key or token is missing or unknown'],
  session_expired: [401, 'The session has ended'],
  forbidden: [403, 'The caller may not use this route'],
  player_blocked: [403, 'The player is blocked or excluded'],
  not_found: [404, 'Not found'],
  already_exists: [409, 'The id is taken'],
  round_in_progress: [409, 'A round is in progress'],
  round_over: [409, 'The round is over'],
  stale_step: [409, 'The round is at another step'],
  stale_seed: [409, 'The commitment has changed'],
  not_your_turn: [409, 'It is not this player’s turn'],
  seat_taken: [409, 'The seat is taken'],
  table_closed: [409, 'The table is closed'],
  reality_check_due: [409, 'A reality check is due'],
  too_soon: [409, 'It is too soon to bet again'],
  not_idle: [409, 'The turn has not been idle for long enough'],
  exclusion_binding: [409, 'The exclusion cannot be lifted'],
  not_sealed: [409, 'The round is not in the log yet'],
  external_wallet: [409, 'The operator keeps this balance'],
  theme_in_use: [409, 'A table has the theme'],
  link_expired: [410, 'The link has expired or was withdrawn'],
  precondition_failed: [412, 'It has changed since it was read'],
  payload_too_large: [413, 'The body is too large'],
  unsupported_media_type: [415, 'The body is not JSON'],
  invalid_bet: [422, 'The table does not take this bet'],
  action_not_allowed: [422, 'The action is not among the options'],
  insufficient_funds: [422, 'The balance is too low'],
  limit_exceeded: [422, 'A limit would be exceeded'],
  wallet_session_expired: [422, 'The player’s session at the casino has ended'],
  idempotency_key_reused: [422, 'The key was used for another request'],
  invalid_rules: [422, 'The rules cannot be played'],
  invalid_table: [422, 'The table’s terms cannot be played'],
  invalid_theme: [422, 'The theme cannot be used'],
  rate_limited: [429, 'Too many requests'],
  internal_error: [500, 'The server failed'],
  unavailable: [503, 'The server cannot answer now'],
  wallet_unavailable: [503, 'The operator’s wallet did not answer'],
} as const;

export type RefusalCode = keyof typeof REFUSALS;

export interface FieldFault {
  field: string;
  message: string;
}

/** What a front-end needs to explain a refusal in its own words. `Problem` describes each. */
export interface Facts {
  errors?: FieldFault[];
  roundId?: string;
  step?: number;
  retryAt?: Time;
  balance?: number;
  bonusBalance?: number;
  cost?: number;
  limit?: { kind: string; period: string; amount: number; remaining: number; resetsAt?: Time };
  message?: string;
  scope?: string;
}

/** A request that is turned down. It has moved no money and drawn no card, but after a 503 only a repeat tells. */
export class Refusal extends Error {
  constructor(
    readonly code: RefusalCode,
    detail: string,
    readonly extra: Facts & { retryAfterSeconds?: number } = {},
  ) {
    super(detail);
  }
}

export const refusalOf = (code: RefusalCode, errors: FieldFault[]): Refusal =>
  new Refusal(code, `${errors.map((error) => error.message).join('; ')}.`, { errors });

export const invalidField = (field: string, message: string): Refusal =>
  refusalOf('invalid_request', [{ field, message: `${field} ${message}` }]);

export function found<T>(value: T | null | undefined, what: string): T {
  if (value === null || value === undefined) throw new Refusal('not_found', `There is no ${what}.`);
  return value;
}
