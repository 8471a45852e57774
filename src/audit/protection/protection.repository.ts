import { allOf, NOW, type Reader, sortedBy, type Sql, sql, verbatim } from '../../infra/db';
import { fieldsOf, Keyset, type Page, within } from '../../infra/http';
import { keyNameOf } from '../../operators';
import {
  eventId,
  LIMIT_EVENTS,
  ProtectionEvent,
  type ProtectionFilter,
  type ProtectionQuery,
  type ProtectionSearch,
  type ProtectionTotal,
  REFUSAL_EVENTS,
} from './protection.dto';

/** Where some types of event come from. Each gives `id`, `at`, `type`, `player_id`, `kind` and `count`, and its own details. */
interface Source {
  types: string[];
  select: (operatorId: string) => Sql;
}

/** Only the record of changes says who excluded a player, who lifted the exclusion and why, and its end before the lifting. */
const exclusionsAt = (type: string, column: string, action: string): Source => ({
  types: [type],
  select: (operatorId) => sql`
    SELECT x.id || ':' || ${type}::text AS id, x.${verbatim(column)} AS at, ${type}::text AS type, x.player_id, x.kind,
      1 AS count, CASE WHEN c.after IS NULL THEN x.until ELSE (c.after ->> 'until')::timestamptz END AS until,
      x.lifted_at, c.reason, c.key_id
    FROM exclusions x LEFT JOIN LATERAL (
      SELECT reason, key_id, after FROM changes
      WHERE operator_id = ${operatorId} AND subject_id = x.player_id AND action = ${action} AND after ->> 'id' = x.id::text
      LIMIT 1) c ON true
    WHERE x.operator_id = ${operatorId} AND ${column === 'until' ? sql`x.until <= ${NOW}` : sql`true`}`,
});

const limitsIn = (column: string) =>
  verbatim(
    `jsonb_to_recordset(c.${column} -> 'limits') AS ${column}_limit(kind text, period text, currency text, amount bigint, loosens jsonb)`,
  );

/** One event for each limit that a change altered. A loosening that waits counts when it is asked for. */
const LIMIT_CHANGES: Source = {
  types: LIMIT_EVENTS,
  select: (operatorId) => sql`
    SELECT concat_ws(':', c.id, l.kind, l.period, l.currency) AS id, c.at, c.subject_id AS player_id, 1 AS count,
      CASE WHEN l.previous_amount IS NULL THEN 'limit_added'
        WHEN l.amount IS NULL THEN 'limit_removed'
        WHEN l.amount < l.previous_amount THEN 'limit_lowered'
        WHEN l.amount > l.previous_amount THEN 'limit_raised'
        ELSE 'limit_kept' END AS type,
      l.*, c.reason, c.key_id
    FROM changes c, LATERAL (
      SELECT kind, period, currency, before_limit.amount AS previous_amount,
        CASE WHEN after_limit.loosens IS NULL THEN after_limit.amount ELSE (after_limit.loosens ->> 'amount')::bigint END AS amount,
        coalesce((after_limit.loosens ->> 'at')::timestamptz, c.at) AS effective_at
      FROM ${limitsIn('before')} FULL JOIN ${limitsIn('after')} USING (kind, period, currency)
      WHERE (before_limit.amount, before_limit.loosens) IS DISTINCT FROM (after_limit.amount, after_limit.loosens)) l
    WHERE c.operator_id = ${operatorId} AND c.subject = 'player' AND c.action = 'changed'`,
};

const REFUSED_STAKES: Source = {
  types: REFUSAL_EVENTS,
  select: (operatorId) => sql`
    SELECT id::text, first_at AS at, type, player_id, kind, count, period, currency, amount, last_at, NULL::uuid AS key_id
    FROM refused_stakes WHERE operator_id = ${operatorId}`,
};

const SOURCES = [
  exclusionsAt('exclusion_began', 'created_at', 'excluded'),
  exclusionsAt('exclusion_ended', 'until', 'exclusion_lifted'),
  LIMIT_CHANGES,
  REFUSED_STAKES,
];

const NULLS = Object.fromEntries(fieldsOf(ProtectionEvent).map((field) => [field, null]));

const eventsOf = (
  source: Source,
  operatorId: string,
  { playerId, type, ...period }: ProtectionFilter,
) => sql`
  (${source.select(operatorId)}) e
  WHERE ${allOf(playerId && sql`player_id = ${playerId}`, type && sql`type = ${type}`)} AND ${within('at', period)}`;

/** Each source gives its own newest page from an index, and the pages are then merged. */
export async function searchProtectionEvents(
  reader: Reader,
  operatorId: string,
  query: ProtectionSearch,
  sources = SOURCES.filter(({ types }) => !query.type || types.includes(query.type)),
): Promise<Page<ProtectionEvent>> {
  const keyset = new Keyset(query, eventId);
  const rows = await reader.rows(
    sources.map(
      (source) => sql<ProtectionEvent>`
        SELECT *, ${keyNameOf(operatorId, sql`e.key_id`)} AS key_name FROM ${eventsOf(source, operatorId, query)}
        ${keyset.window('at', 'id COLLATE "C"')}`,
    ),
  );
  const events = rows.map((row) => ({ ...NULLS, ...row }));
  return keyset.page(sortedBy(events, ({ at, id }) => at + id).reverse(), ({ at, id }) => [at, id]);
}

export const searchRefusedStakes = (reader: Reader, operatorId: string, query: ProtectionSearch) =>
  searchProtectionEvents(reader, operatorId, query, [REFUSED_STAKES]);

export const sumProtectionEvents = (reader: Reader, operatorId: string, query: ProtectionQuery) =>
  reader.rows(
    SOURCES.map(
      (source) => sql<ProtectionTotal>`
        SELECT type, kind, sum(count)::bigint AS count, count(DISTINCT player_id) AS players
        FROM ${eventsOf(source, operatorId, query)} GROUP BY 1, 2 ORDER BY 1, 2`,
    ),
  );
