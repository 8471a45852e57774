import { setTimeout as sleep } from 'node:timers/promises';
import {
  cosignatureOn,
  LOG_NAMES,
  type LogName,
  parseWitnessKey,
  sameBytes,
  show,
  type VerifierKey,
} from '../../evidence';
import type { Fields } from '../../game/engine';
import { nodeHashes, verifyEd25519 } from '../../infra/crypto';
import { type Findings, inLog } from '../findings';
import { faultsInCosignatures, type WitnessPolicy } from '../log/cosignatures';
import { objectsIn } from './sealing-check';
import { type AuditedServer, PATHS, refusalCodeOf } from './server';

/** Servers ask their witnesses every 15 seconds, so this allows for one failed attempt. */
const WAIT_SECONDS = 40;

/**
 * Waits until the witnesses have cosigned all that the logs held when the audit began, and says
 * whether they have. Otherwise an old cosignature would pass, with none of the newer rounds read.
 */
export async function waitForWitnesses(
  server: AuditedServer,
  policy: WitnessPolicy,
  sizes: Record<LogName, number>,
  findings: Findings,
  waitSeconds = WAIT_SECONDS,
): Promise<boolean> {
  for (let waited = 0; ; waited++) {
    const { witnesses } = await server.json('/audit/status');
    const known = objectsIn(witnesses);
    const refusal = findRefusal(known, policy);
    const cosigned = {
      rounds: await fetchCosigned(server, 'rounds'),
      books: await fetchCosigned(server, 'books'),
    };
    // A witness that the server does not ask will never cosign, so it fails the audit at once.
    const asked = policy.keys.filter((key) => known.some(isRowOf(key)));
    const lacksQuorum = (note: unknown) =>
      asked.filter((key) => cosignatureOn(verifyEd25519, key, String(note))).length <
      Math.min(policy.quorum, asked.length);
    const behind = LOG_NAMES.find(
      (log) => !(Number(cosigned[log]?.size) >= sizes[log]) || lacksQuorum(cosigned[log]?.note),
    );
    if (!behind && !refusal) return true;
    if (!refusal && waited < waitSeconds) {
      await sleep(1000);
      continue;
    }
    for (const log of LOG_NAMES) {
      const note = cosigned[log]?.note;
      if (typeof note !== 'string' || lacksQuorum(note)) continue;
      for (const found of faultsInCosignatures(note, policy)) findings.add(found, inLog(log));
    }
    const cause =
      refusal ?? `Too few witnesses cosigned the latest ${behind ?? ''} within ${waitSeconds} s`;
    findings.skip('witnesses', `${cause}. The logs were checked without witnesses.`);
    return false;
  }
}

async function fetchCosigned(server: AuditedServer, log: LogName): Promise<Fields | undefined> {
  try {
    return await server.json(`${PATHS[log]}/checkpoint`, { witnessed: true });
  } catch (error) {
    if (refusalCodeOf(error) === 'not_sealed') return undefined;
    throw error;
  }
}

/** Gives the reason if too many witnesses refuse for a quorum. The server's answer needs no proof, because it can only count against the host. */
function findRefusal(known: Fields[], { keys, quorum }: WitnessPolicy): string | undefined {
  const refusing = known.filter(({ refusal }) => typeof refusal === 'string');
  const reasons = keys.flatMap((key) => {
    const own = refusing.find(isRowOf(key));
    return own ? `The witness ${key.origin} refuses the log: ${show(own.refusal)}` : [];
  });
  return keys.length - reasons.length < quorum ? reasons.join('. ') : undefined;
}

const isRowOf =
  ({ publicKey }: VerifierKey) =>
  (row: Fields): boolean => {
    const parsed = parseWitnessKey(nodeHashes, String(row.key));
    return !!parsed && sameBytes(parsed.publicKey, publicKey);
  };
