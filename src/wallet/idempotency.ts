import { hash } from 'node:crypto';
import stableJson from 'safe-stable-stringify';
import { Refusal } from '../infra/common';

/** These are stored on the request's ledger entry, so a refused request does not use up its key. */
export interface IdempotencyHashes {
  /** It covers the key, its owner and its key space, so that a look-up needs one column and one index. */
  keyHash: string;
  requestHash: string;
}

interface Owner {
  operatorId: string;
  playerId: string;
}

/** New hashes are compared with stored hashes of any age, so the input must never change. */
const digest = (value: object): string => hash('sha256', stableJson(value)).slice(0, 32);

export const hashIdempotencyKey = (
  owner: Owner,
  space: 'bet' | 'transfer' | 'grant',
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
