import { isObject } from '../../game/engine';
import { CLIENT_SEED_PATTERN } from '../../game/fairness';
import { formatOf, FORMATS } from '../formats';
import type { RoundRecord } from '../record';
import {
  INSTANT,
  listOf,
  matching,
  type Mismatch,
  mismatchesIn,
  OBJECT,
  oneOf,
  orNull,
  TEXT,
  wholeFrom,
} from '../shape';

const RECORD = {
  id: TEXT,
  operator: TEXT,
  tableId: TEXT,
  gameId: TEXT,
  currency: TEXT,
  terms: OBJECT,
  status: TEXT,
  startedAt: INSTANT,
  endedAt: INSTANT,
  players: listOf(OBJECT, 'a list of players'),
  events: listOf(OBJECT, 'a list of events'),
  void: orNull(OBJECT),
};

const PLAYER = {
  playerId: TEXT,
  sessionId: TEXT,
  seats: listOf(wholeFrom(1), 'a list of seats'),
  clientSeed: orNull(matching(CLIENT_SEED_PATTERN, '1 to 64 of A-Z a-z 0-9 _ -')),
};

const VOID = { reason: TEXT, keyId: orNull(TEXT) };

/** Says so if a record names a format that only a later release can check. */
export function unknownFormatIn(record: RoundRecord): string | undefined {
  if (!isObject(record) || !Number.isInteger(record.format) || formatOf(record.format))
    return undefined;
  return `this version of Ventuno does not know format ${record.format}`;
}

/** What keeps a value from being read as a record. The replay judges its rules, seeds and events. */
export function mismatchesInRecord(record: RoundRecord): Mismatch[] {
  if (!isObject(record)) return [{ field: 'record', expected: OBJECT.name, stored: record }];
  const format = formatOf(record.format);
  if (!format)
    return mismatchesIn(record, { format: oneOf(...FORMATS.map(({ number }) => number)) });
  const mismatches = mismatchesIn(record, RECORD);
  if (mismatches.length > 0) return mismatches;
  return [
    ...mismatchesIn(record.terms, format.terms, 'terms.'),
    ...record.players.flatMap((player, i) => mismatchesIn(player, PLAYER, `players[${i}].`)),
    ...(record.void ? mismatchesIn(record.void, VOID, 'void.') : []),
  ];
}
