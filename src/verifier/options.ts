import { toBase64 } from '../evidence/bytes';
import { parseWitnessKey, WITNESS_KEY_FORM } from '../evidence/cosignature';
import { parseVerifierKey, type VerifierKey } from '../evidence/note';
import { show } from '../evidence/replay/discrepancy';
import { nodeHashes } from '../platform/node-hashes';
import { UsageError } from '../platform/usage-error';
import type { WitnessPolicy } from './witness-check';

export interface TrustOptions {
  key?: string;
  witness?: string[];
  quorum?: number;
  maxAge?: number;
}

export function keyFrom(text: string): VerifierKey {
  const key = parseVerifierKey(nodeHashes, text.trim());
  if (key) return key;
  throw new UsageError(
    '--key is not a verifier key: it takes the whole verifierKey of GET /audit/checkpoint, ' +
      'which looks like ventuno/acme+1a2b3c4d+AbC…',
  );
}

export function witnessesFrom({
  witness = [],
  quorum,
  maxAge,
}: TrustOptions): WitnessPolicy | undefined {
  if (witness.length === 0 && (quorum !== undefined || maxAge !== undefined)) {
    throw new UsageError('--quorum and --max-age need at least one --witness');
  }
  // By its bytes: one witness under two names must not count twice.
  const keys = new Map(
    witness.map((text) => {
      const key = parseWitnessKey(nodeHashes, text.trim());
      if (!key) throw new UsageError(`--witness ${show(text)} is not ${WITNESS_KEY_FORM}`);
      return [toBase64(key.publicKey), key];
    }),
  );
  if (quorum !== undefined && quorum > keys.size) {
    throw new UsageError(`--quorum is ${quorum}, and --witness names only ${keys.size}`);
  }
  return keys.size > 0
    ? { keys: [...keys.values()], quorum: quorum ?? keys.size, maxAgeSeconds: maxAge }
    : undefined;
}
