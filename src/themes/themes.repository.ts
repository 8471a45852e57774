import { type Sql, sql } from '../infra/db';
import type { OwnFelt } from './readability';
import { NONE } from './theme.dto';
import type { Theme } from './theme.entity';

export type StoredTheme = Pick<Theme, 'id' | 'content'>;

/**
 * The `StoredTheme` of the session `s` at the table `t`, as JSON. If the session's own theme was deleted,
 * the table's theme applies. With no theme chosen, no row is read.
 */
export const themeOfSession = (operatorId: string): Sql => {
  const find = (id: Sql) => sql`CASE WHEN ${id} IS NOT NULL THEN (
    SELECT json_build_object('id', id, 'content', content) FROM themes WHERE operator_id = ${operatorId} AND id = ${id}) END`;
  return sql`CASE WHEN s.theme_id IS DISTINCT FROM ${NONE} THEN coalesce(${find(sql`s.theme_id`)}, ${find(sql`t.theme_id`)}) END`;
};

export const selectThemes = (operatorId: string) =>
  sql<Theme>`SELECT * FROM themes WHERE operator_id = ${operatorId}`;

/** One table for each felt colour among the tables that have the theme. */
export const selectTablesWith = (operatorId: string, id: string) => sql<OwnFelt>`
  SELECT min(id) AS id, felt_colour FROM tables WHERE operator_id = ${operatorId} AND theme_id = ${id}
  GROUP BY felt_colour ORDER BY 1`;

export const deleteUnusedImages = (operatorId: string) => sql`
  DELETE FROM theme_images i WHERE operator_id = ${operatorId} AND NOT EXISTS (
    SELECT FROM themes t WHERE t.operator_id = ${operatorId} AND t.operator_id = i.operator_id
      AND i.hash IN (t.content ->> 'logo', t.content ->> 'cardBack'))`;

/** Tables and sessions are saved under a shared lock on this row, so no theme changes while one is being chosen. */
export const lockThemes = (operatorId: string) =>
  sql`SELECT FROM operators WHERE id = ${operatorId} FOR NO KEY UPDATE`;
