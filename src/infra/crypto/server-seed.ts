import { randomBytes } from 'node:crypto';
import { SERVER_SEED_BYTES } from '../../game/fairness';

/** The only source of the server's randomness in play. */
export const freshServerSeed = (): Buffer => randomBytes(SERVER_SEED_BYTES);
