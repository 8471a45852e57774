import { groupBy, invalidField } from '../infra/common';
import { type Reader, sql } from '../infra/db';
import { isCleanId, plainIdOf } from './plain-id';

/** Escapes all but ASCII, so that a person can see how two ids differ. */
const escaped = (id: string): string =>
  JSON.stringify(id).replace(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

/** A player who has only had a deposit has no row in `players`, so both tables are searched. */
async function findLookAlikes(from: Reader, operatorId: string, ids: string[]): Promise<string[]> {
  const plain = ids.map(plainIdOf);
  const rows = await from.rows(sql<{ id: string }>`
    SELECT id FROM players WHERE operator_id = ${operatorId} AND id = ANY(${[...ids, ...plain]})
    UNION SELECT id FROM players WHERE operator_id = ${operatorId} AND plain_id = ANY(${plain})
    UNION SELECT player_id FROM wallets WHERE operator_id = ${operatorId} AND player_id = ANY(${[...ids, ...plain]})
    UNION SELECT player_id FROM wallets WHERE operator_id = ${operatorId} AND plain_id = ANY(${plain})`);
  return rows.map((row) => row.id);
}

/**
 * Refuses an id that could be mistaken for another, because an exclusion of one would not stop the
 * other. An id that is already stored always passes.
 */
export async function checkPlayerIds(
  from: Reader,
  operatorId: string,
  ids: string[],
  field: string,
): Promise<void> {
  const known = groupBy(await findLookAlikes(from, operatorId, ids), plainIdOf);
  for (const id of ids) {
    const stored = known.get(plainIdOf(id));
    if (!stored?.includes(id)) checkNewId(field, id, stored ?? []);
    if (!stored) known.set(plainIdOf(id), [id]);
  }
}

export const checkPlayerId = (from: Reader, operatorId: string, id: string): Promise<void> =>
  checkPlayerIds(from, operatorId, [id], 'playerId');

function checkNewId(field: string, id: string, stored: string[]): void {
  const refusal = (why: string) => invalidField(field, `${escaped(id)} ${why}`);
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
