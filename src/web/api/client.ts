import createClient from 'openapi-fetch';
import { errorIn } from '#client';
import type { paths } from '../generated/api';

/** The whole API, for the routes that the player's client does not cover. */
export function createApi(credential: () => string | null) {
  // The address is relative to the page, so that it works behind a path prefix.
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

/** How a request fails if the network fails, if it is aborted, or if its body is cut short. */
const NETWORK_FAILURES = [TypeError, DOMException, SyntaxError];

/** Returns the body of a successful reply, or throws a `VentunoError`. */
export async function unwrap<Data>(request: Promise<Reply<Data>>): Promise<Data> {
  const reply = await request.catch((error: unknown) => {
    // Any other error is from the code that prepares the request, such as the check of a form.
    if (!NETWORK_FAILURES.some((failure) => error instanceof failure)) throw error;
    return null;
  });
  if (reply?.response.ok) return reply.data as Data;
  throw errorIn(reply?.response, reply?.error);
}
