import { sql } from '../db';

/** How long a wallet or a webhook's endpoint has to answer. */
export const TIMEOUT_SECONDS = 5;

/** How long a stored call belongs to the server that sends it. After that, any other may take over. */
export const LEASE_SECONDS = TIMEOUT_SECONDS + 2;
export const LEASE = sql`now() + ${LEASE_SECONDS} * interval '1 second'`;

/** The wait doubles from one second up to `maxSeconds`. A receiver may ask for a longer wait. */
export const backoffAfter = (attempts: number, maxSeconds: number, askedSeconds = 0): number =>
  Math.max(Math.min(2 ** (attempts - 1), maxSeconds), askedSeconds);
