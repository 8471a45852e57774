import { type Sql, sql } from '../../infra/db';
import type { BookLeaf } from '../../log';
import { endedRounds, type Filter } from '../../rounds';

/** The leaves of an export: all leaves under a checkpoint, or those that match a filter. */
export interface Selection {
  operatorId: string;
  fromIndex: number;
  size: number;
  filter: Filter | null;
}

function leavesOf({ operatorId, fromIndex, size, filter }: Selection): Sql {
  const isInRange = sql`l.index >= ${fromIndex} AND l.index < ${size}`;
  const all = sql`log_leaves l WHERE l.operator_id = ${operatorId} AND ${isInRange}`;
  if (!filter) return all;
  const matching = endedRounds(operatorId, filter);
  if (!filter.playerId && !filter.sessionId)
    return sql`${all} AND l.round_id IN (SELECT id FROM ${matching} matching)`;
  // Postgres cannot tell how few rounds a player has, and might read the whole log to find them.
  return sql`${matching} matching, LATERAL (
    SELECT index FROM log_leaves WHERE operator_id = ${operatorId} AND round_id = matching.id LIMIT 1) l WHERE ${isInRange}`;
}

export const countLeaves = (selection: Selection) =>
  sql<{ count: number }>`SELECT count(*) FROM ${leavesOf(selection)}`;

export const indexesAfter = (selection: Selection, after: number, count: number) =>
  sql<{ indexes: number[] }>`
    SELECT array_to_json(ARRAY(
      SELECT l.index FROM ${leavesOf(selection)} AND l.index > ${after} ORDER BY l.index LIMIT ${count})) AS indexes`;

export const entriesBetween = (operatorId: string, first: number, end: number) => sql<BookLeaf>`
  SELECT index, entry FROM book_leaves WHERE operator_id = ${operatorId} AND index >= ${first} AND index < ${end} ORDER BY index`;
