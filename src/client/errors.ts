import type { Problem, Round } from './types';

/** One of the server's codes, or one of the client's own three. A newer server may add codes. */
export type ErrorCode =
  | Problem['code']
  // The server did not answer, even after retries.
  | 'no_reply'
  // Another tab, another request or the clock moved first, so this move was not made.
  | 'superseded'
  // The client was closed.
  | 'closed';

/** A request that was refused or not answered. */
export class VentunoError extends Error {
  override readonly name = 'VentunoError';
  /** If this is false, the bet or action was certainly not made. */
  mayHaveSucceeded: boolean;
  /** For a bet or action that may have succeeded: sends the same request again, which takes effect only once. */
  retry?: () => Promise<Round>;

  constructor(
    readonly code: ErrorCode,
    message: string,
    /** The server's whole refusal, with facts such as `limit` and `retryAt`. */
    readonly problem: Partial<Problem> = {},
    readonly retryAfterSeconds = 0,
  ) {
    super(message);
    this.mayHaveSucceeded = ['no_reply', 'unavailable', 'internal_error'].includes(code);
  }
}

/** A proxy's error page has no code, and counts as no reply. */
export function errorIn(response?: Response, body?: unknown): VentunoError {
  const problem = (body ?? {}) as Partial<Problem>;
  if (typeof problem.code !== 'string')
    return new VentunoError('no_reply', 'The server did not answer.');
  const retryAfterSeconds = Number(response?.headers.get('Retry-After')) || 0;
  return new VentunoError(problem.code, problem.detail ?? '', problem, retryAfterSeconds);
}

export const codeOf = (error: unknown): ErrorCode | 'other' =>
  error instanceof VentunoError ? error.code : 'other';

/** A handler for `catch` that turns these error codes into null, and rethrows the rest. */
export const nullOn =
  (...codes: string[]) =>
  (error: unknown): null => {
    if (codes.includes(codeOf(error))) return null;
    throw error;
  };
