import { cosignatureOn, type VerifierKey } from '../../evidence';
import { verifyEd25519 } from '../../infra/crypto';
import { type Fault, fault } from '../findings';

export interface WitnessPolicy {
  keys: VerifierKey[];
  quorum: number;
  maxAgeSeconds?: number;
}

/** This allows for clocks that differ. Without a limit, a cosignature dated in the future would never look old. */
const MAX_AHEAD_SECONDS = 300;

export function* faultsInCosignatures(note: string, policy: WitnessPolicy): Generator<Fault> {
  const lacks = policy.keys.flatMap((key) => lackOf(note, key, policy.maxAgeSeconds) ?? []);
  const count = policy.keys.length - lacks.length;
  if (count >= policy.quorum) return;
  const hint = count === 0 ? '. Export with witnessed=true, after the witness has cosigned' : '';
  const message = `${count} of the witnesses cosigned it, and ${policy.quorum} must: ${lacks.join('; ')}${hint}`;
  yield fault('witnesses', 'checkpoint.note', message, policy.quorum, count);
}

/** Says why the witness does not count, if it does not. */
function lackOf(note: string, key: VerifierKey, maxAgeSeconds?: number): string | undefined {
  const cosignature = cosignatureOn(verifyEd25519, key, note);
  if (!cosignature) return `${key.origin} has no valid cosignature on it`;
  const age = Math.floor(Date.now() / 1000 - cosignature.time);
  if (maxAgeSeconds === undefined) return undefined;
  if (age < -MAX_AHEAD_SECONDS) return `${key.origin} dated its cosignature ${-age} s ahead`;
  return age > maxAgeSeconds ? `${key.origin} cosigned it ${age} s ago` : undefined;
}
