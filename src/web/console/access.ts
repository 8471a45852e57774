import { signal } from '@preact/signals';
import { answerTo, codeOf, createApi, isCredential, Refused, type Reply } from '../api/client';
import type { Table } from '../api/types';
import { stored } from '../common/storage';

/** Kept for this tab alone, so that a reload does not ask for it again. */
export const keptKey = stored<string>('sessionStorage', 'key');
let key: string | null = null;

export const api = createApi(() => key);
export const operator = signal<{ id: string; tables: Table[] } | null>(null);

export function signOut(): void {
  key = null;
  keptKey.write(null);
  operator.value = null;
}

/** A key may be revoked while the console is open. */
export const read = <Data>(request: Promise<Reply<Data>>): Promise<Data> =>
  answerTo(request).catch((error: unknown) => {
    if (codeOf(error) === 'unauthenticated') signOut();
    throw error;
  });

async function allTables(cursor?: string): Promise<Table[]> {
  const { items, nextCursor } = await read(
    api.GET('/tables', { params: { query: { limit: 200, cursor } } }),
  );
  return nextCursor ? [...items, ...(await allTables(nextCursor))] : items;
}

export async function signIn(given: string): Promise<void> {
  if (!isCredential(given)) throw new Refused('unauthenticated', 'That is not a key.');
  key = given;
  const { id } = await read(api.GET('/operator'));
  operator.value = { id, tables: await allTables() };
  keptKey.write(given);
}
