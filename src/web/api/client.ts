import createClient from 'openapi-fetch';
import type { paths } from '../generated/api';
import type { Schemas } from './types';

/** The error code when the server did not answer. The request may still have succeeded. */
export const NO_REPLY = 'no_reply';

export class ApiError extends Error {
  constructor(
    readonly code: string,
    detail: string,
    readonly retryAfterSeconds = 0,
    readonly problem: Partial<Schemas['Problem']> = {},
  ) {
    super(detail);
  }
}

export const codeOf = (error: unknown): string =>
  error instanceof ApiError ? error.code : 'other';

/** A handler for `catch` that turns these error codes into null, and rethrows the rest. */
export const nullOn =
  (...codes: string[]) =>
  (error: unknown): null => {
    if (codes.includes(codeOf(error))) return null;
    throw error;
  };

/** Whether the text is valid in an Authorization header. */
export const isCredential = (text: string): boolean => /^[!-~]{1,512}$/.test(text);

/** The API's address is relative to the page, so that it works behind a path prefix. */
export function createApi(credential: () => string | null) {
  const api = createClient<paths>({ baseUrl: new URL('.', location.href).href });
  api.use({
    onRequest({ request }) {
      const bearer = credential();
      if (bearer) request.headers.set('Authorization', `Bearer ${bearer}`);
    },
  });
  return api;
}

export interface Reply<Data> {
  data?: Data;
  error?: unknown;
  response: Response;
}

/** Returns the body of a successful reply, or throws an `ApiError`. */
export async function unwrap<Data>(request: Promise<Reply<Data>>): Promise<Data> {
  const reply = await request.catch(() => null);
  if (reply?.response.ok) return reply.data as Data;
  // A proxy's error page has no code, and counts as no reply.
  const problem = (reply?.error ?? {}) as Partial<Schemas['Problem']>;
  const { code = NO_REPLY, detail = 'The server did not answer.' } = problem;
  throw new ApiError(
    code,
    detail,
    Number(reply?.response.headers.get('Retry-After')) || 0,
    problem,
  );
}
