import { type EntryOf, retirementIn, show } from '../../evidence';
import type { Findings } from '../findings';
import type { EntryLine } from '../input/export-reader';
import type { TrustedKey } from '../trust';

export const buildInWords = ({ version, digest, rulesDigest }: EntryOf<'software'>): string =>
  `version ${version}, with the digest ${digest} and for its rules ${rulesDigest}`;

/**
 * Reports a retired key, a failed self-check or a replaced seed. It does not wait for a mark to
 * cover the entry, because a false recovery could hide a dropped round.
 */
export function reportIncident(
  { entry, where }: EntryLine,
  keys: TrustedKey[],
  findings: Findings,
): void {
  const retirement = retirementIn(entry);
  if (retirement) {
    const { retiredKey, verifierKey, rounds } = retirement;
    const message = `The key ${retiredKey} was retired as leaked at ${entry.at}, after ${rounds} rounds, for ${verifierKey}.`;
    if (keys.some(({ text, isRetired }) => text === retiredKey && !isRetired))
      findings.fail('signature', 'after', `${message} You hold it as current.`, where);
    else findings.warn('signature', message);
  } else if (entry.type === 'software' && !entry.intact) {
    const message = `a server failed its self-check at ${entry.at}: ${buildInWords(entry)}`;
    findings.fail('software', 'intact', message, where);
  } else if (entry.type === 'seed_replaced') {
    const { tableId, playerId, from, to, at } = entry;
    const table = `table ${tableId}${playerId === null ? '' : ` for ${show(playerId)}`}`;
    const message = `The seed committed to as ${from} at ${table} was replaced by ${to} at ${at}.`;
    findings.warn('seeds', message);
  }
}
