import createClient from 'openapi-fetch';
import type { paths } from '../generated/api';
import type { Schemas } from './types';

/** The code of a request that got no answer from the server, and so may or may not have counted. */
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

/** For `catch`: these refusals give null, and any other error is thrown on. */
export const nullOn =
  (...codes: string[]) =>
  (error: unknown): null => {
    if (codes.includes(codeOf(error))) return null;
    throw error;
  };

/** Whether the text could stand in an Authorization header at all. */
export const isCredential = (text: string): boolean => /^[!-~]{1,512}$/.test(text);

/** The API lies beside the page, under whatever path prefix that has. */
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

/** The body of a success. Anything else is thrown as `Refused`. */
export async function unwrap<Data>(request: Promise<Reply<Data>>): Promise<Data> {
  const reply = await request.catch(() => null);
  if (reply?.response.ok) return reply.data as Data;
  // A proxy's error page is no answer either.
  const problem = (reply?.error ?? {}) as Partial<Schemas['Problem']>;
  const { code = NO_REPLY, detail = 'The server did not answer.' } = problem;
  throw new ApiError(
    code,
    detail,
    Number(reply?.response.headers.get('Retry-After')) || 0,
    problem,
  );
}
