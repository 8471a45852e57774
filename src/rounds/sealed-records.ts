import { leafHashOf, type RoundRecord } from '../evidence';
import { toHex } from '../game/fairness';
import { nodeHashes } from '../infra/crypto';
import type { Reader } from '../infra/db';
import { findSealedRounds } from './rounds.repository';
import { endedRecordOf } from './stored/record';
import { unpack } from './stored/stored-round';

/**
 * Reads `length` rounds of the log, with their leaves' hashes. It stops before a round that was edited or removed,
 * because skipping that round would lose it silently, and giving it would pass the edit on.
 */
export async function readSealedRecords(
  from: Reader,
  operatorId: string,
  fromIndex: number,
  length: number,
) {
  const indexes = Array.from({ length }, (_, offset) => fromIndex + offset);
  const sealed: { record: RoundRecord; hash: Uint8Array }[] = [];
  for (const row of await findSealedRounds(from, operatorId, indexes)) {
    const record = endedRecordOf(unpack(row), row);
    const hash = leafHashOf(nodeHashes, record);
    if (row.index !== fromIndex + sealed.length || toHex(hash) !== row.leafHash) break;
    sealed.push({ record, hash });
  }
  return sealed;
}
