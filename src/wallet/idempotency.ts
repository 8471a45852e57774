import { hash } from 'node:crypto';
import stableJson from 'safe-stable-stringify';
import { Refusal } from '../infra/common';

/** Kept on the ledger entry that the request made, so a refused request uses no key up. */
export interface IdempotencyHashes {
  /** Of the key with its owner and key space: one short column, which only one index can serve. */
  keyHash: string;
  requestHash: string;
}

interface Owner {
  operatorId: string;
  playerId: string;
}

/** Stored hashes are compared with new ones for good, so what goes into them must not change. */
const digest = (value: object): string => hash('sha256', stableJson(value)).slice(0, 32);

export const keyed = (
  owner: Owner,
  space: 'bet' | 'transfer',
  key: string,
  request: object,
): IdempotencyHashes => ({
  keyHash: digest([owner.operatorId, owner.playerId, space, key]),
  requestHash: digest(request),
});

export function checkSameRequest(
  { requestHash }: IdempotencyHashes,
  firstHash: string | null,
): void {
  if (requestHash === firstHash) return;
  const detail = 'This Idempotency-Key was used for a different request. Use a new key.';
  throw new Refusal('idempotency_key_reused', detail);
}
