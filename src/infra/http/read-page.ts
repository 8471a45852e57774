import type { Time } from '../common';
import { type Reader, type Sql, sql } from '../db';
import { type Kind, uuid } from '../validation';
import { Keyset, type Page, type PageQuery } from './paging';

/**
 * Reads one page of `select`, newest first by `created_at`. `select` must end in a WHERE clause.
 * The column `idField` orders rows of the same millisecond.
 */
export async function readPage<Row extends { createdAt: Time }>(
  from: Reader,
  select: Sql<Row>,
  query: PageQuery,
  idKind: Kind = uuid,
  idField = 'id' as keyof Row & string,
): Promise<Page<Row>> {
  const keyset = new Keyset(query, idKind);
  const rows = await from.rows(sql<Row>`${select} ${keyset.window('created_at', idField)}`);
  return keyset.page(rows, (row) => [row.createdAt, row[idField] as string]);
}
