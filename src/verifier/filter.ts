import {
  type Expectation,
  type ExportFilter,
  INSTANT,
  type Mismatch,
  optional,
  type RoundRecord,
  show,
  TEXT,
  wholeFrom,
} from '../evidence';
import { isObject } from '../game/engine';

export const FILTER_FIELDS: Record<keyof ExportFilter, Expectation> = {
  roundId: optional(TEXT),
  playerId: optional(TEXT),
  sessionId: optional(TEXT),
  tableId: optional(TEXT),
  gameId: optional(TEXT),
  status: optional(TEXT),
  from: optional(INSTANT),
  to: optional(INSTANT),
  fromIndex: optional(wholeFrom(0)),
};

export const isSameUuid = (wanted: string, stored: unknown): boolean =>
  typeof stored === 'string' && stored.toLowerCase() === wanted.toLowerCase();

/** The ways in which a record, which may be malformed, falls outside a filter. */
export function* outsideFilter(filter: ExportFilter, record: RoundRecord): Generator<Mismatch> {
  const { roundId, playerId, sessionId, from, to } = filter;
  if (roundId !== undefined && !isSameUuid(roundId, record.id)) {
    yield { field: 'id', expected: show(roundId), stored: record.id };
  }
  for (const field of ['tableId', 'gameId', 'status'] as const) {
    if (filter[field] === undefined || filter[field] === record[field]) continue;
    yield { field, expected: show(filter[field]), stored: record[field] };
  }
  if (playerId !== undefined) {
    const stored = valuesOf('playerId', record.players);
    if (!stored.includes(playerId)) {
      yield { field: 'players', expected: `the player ${show(playerId)}`, stored };
    }
  }
  if (sessionId !== undefined) {
    const stored = valuesOf('sessionId', record.players, record.events);
    if (!stored.some((id) => isSameUuid(sessionId, id))) {
      yield { field: 'players', expected: `the session ${show(sessionId)}`, stored };
    }
  }
  const stored = record.endedAt;
  const endedAt = TEXT.holds(stored) ? Date.parse(stored) : NaN;
  if (from !== undefined && !(endedAt >= Date.parse(from))) {
    yield { field: 'endedAt', expected: `${from} or later`, stored };
  }
  if (to !== undefined && !(endedAt < Date.parse(to))) {
    yield { field: 'endedAt', expected: `a time before ${to}`, stored };
  }
}

const valuesOf = (field: string, ...lists: unknown[]): unknown[] => [
  ...new Set(lists.flat().flatMap((item) => (isObject(item) ? (item[field] ?? []) : []))),
];
