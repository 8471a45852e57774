import { hash } from 'node:crypto';
import stableJson from 'safe-stable-stringify';
import { Refusal } from '../platform/refusal';

/** Kept on the ledger entry that the request made, so a refused request uses no key up. */
export interface Keyed {
  idempotencyKey: string;
  requestHash: string;
}

export const keyed = (idempotencyKey: string, request: object): Keyed => ({
  idempotencyKey,
  requestHash: hash('sha256', stableJson(request)).slice(0, 32),
});

export function checkSameRequest({ requestHash }: Keyed, firstHash: string | null): void {
  if (requestHash === firstHash) return;
  const detail = 'This Idempotency-Key was used for a different request. Use a new key.';
  throw new Refusal('idempotency_key_reused', detail);
}
