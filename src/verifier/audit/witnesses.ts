import { setTimeout as sleep } from 'node:timers/promises';
import { LOG_NAMES, type LogName } from '../../evidence/checkpoint';
import { parseWitnessKey } from '../../evidence/cosignature';
import { sameBytes } from '../../evidence/bytes';
import { show } from '../../evidence/replay/discrepancy';
import { type Fields, isObject } from '../../evidence/shape';
import { nodeHashes } from '../../platform/node-hashes';
import type { Remarks } from '../finding';
import { faultsInCosignatures, type WitnessPolicy } from '../witness-check';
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
  remarks: Remarks,
  waitSeconds = WAIT_SECONDS,
): Promise<boolean> {
  for (let waited = 0; ; waited++) {
    const refusal = await findRefusal(server, policy);
    const cosigned = {
      rounds: await fetchCosigned(server, 'rounds'),
      books: await fetchCosigned(server, 'books'),
    };
    const behind = LOG_NAMES.find((log) => !(Number(cosigned[log]?.size) >= sizes[log]));
    if (!behind && !refusal) return true;
    if (!refusal && waited < waitSeconds) {
      await sleep(1000);
      continue;
    }
    for (const log of LOG_NAMES) {
      const note = cosigned[log]?.note;
      if (typeof note !== 'string') continue;
      for (const found of faultsInCosignatures(note, policy))
        remarks.fail(found, log === 'books' ? { file: log } : {});
    }
    const cause =
      refusal ?? `No witness cosigned the latest ${behind ?? ''} within ${waitSeconds} s`;
    remarks.skip('witnesses', `${cause}. The logs were checked without witnesses.`);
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

/** Gives the reason if too many witnesses refuse for a quorum. The server's word will do, since it is against the host. */
async function findRefusal(
  server: AuditedServer,
  { keys, quorum }: WitnessPolicy,
): Promise<string | undefined> {
  const { witnesses } = await server.json('/audit/status');
  const refusing = [witnesses]
    .flat()
    .filter(isObject)
    .filter(({ refusal }) => typeof refusal === 'string');
  const reasons = keys.flatMap(({ origin, publicKey }) => {
    const own = refusing.find(({ key }) => {
      const parsed = parseWitnessKey(nodeHashes, String(key));
      return parsed && sameBytes(parsed.publicKey, publicKey);
    });
    return own ? `The witness ${origin} refuses the log: ${show(own.refusal)}` : [];
  });
  return keys.length - reasons.length < quorum ? reasons.join('. ') : undefined;
}
