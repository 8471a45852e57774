import { invalidField } from '../infra/common';
import { type Reader, sql } from '../infra/db';
import { isCleanId, plainIdOf } from './plain-id';

/** Escapes all but ASCII, so that a person can see how two ids differ. */
const escaped = (id: string): string =>
  JSON.stringify(id).replace(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

/** A player who has only had a deposit has no row in `players`, so both tables are searched. */
async function findLookAlikes(from: Reader, operatorId: string, id: string): Promise<string[]> {
  const plain = plainIdOf(id);
  const rows = await from.rows(sql<{ id: string }>`
    SELECT id FROM players WHERE operator_id = ${operatorId} AND id IN (${id}, ${plain})
    UNION SELECT id FROM players WHERE operator_id = ${operatorId} AND plain_id = ${plain}
    UNION SELECT player_id FROM wallets WHERE operator_id = ${operatorId} AND player_id IN (${id}, ${plain})
    UNION SELECT player_id FROM wallets WHERE operator_id = ${operatorId} AND plain_id = ${plain}`);
  return rows.map((row) => row.id);
}

/**
 * Refuses an id that could be mistaken for another, because an exclusion of one would not stop the
 * other. An id that is already stored always passes.
 */
export async function checkPlayerId(from: Reader, operatorId: string, id: string): Promise<void> {
  const stored = await findLookAlikes(from, operatorId, id);
  if (stored.includes(id)) return;
  const refusal = (why: string) => invalidField('playerId', `${escaped(id)} ${why}`);
  const named = stored.sort().map(escaped).join(' and ');
  if (stored.length > 1)
    throw refusal(`looks like the stored ids ${named}: send the request for each of them`);
  if (stored.length > 0) throw refusal(`looks like the stored id ${named}: send exactly that id`);
  if (!isCleanId(id))
    throw refusal(
      'must be in Unicode form NFC, with no invisible character and no space at either end',
    );
  if (id === '.' || id === '..')
    throw refusal('cannot be used, because HTTP clients remove it from a path');
}
