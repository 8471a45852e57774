import { CLIENT_SEED_PATTERN } from '../../fairness/seeds';
import { RECORD_FORMAT, type RoundRecord, TABLE_MODES } from '../record';
import {
  INSTANT,
  isObject,
  listOf,
  matching,
  type Misfit,
  misfitsIn,
  OBJECT,
  oneOf,
  orNull,
  TEXT,
  wholeFrom,
} from '../shape';

const FORMAT = { format: oneOf(RECORD_FORMAT) };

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

const TERMS = {
  mode: oneOf(...TABLE_MODES),
  seats: wholeFrom(1),
  maxSeatsPerPlayer: wholeFrom(1),
  minBet: wholeFrom(1),
  maxBet: wholeFrom(1),
  betStep: wholeFrom(1),
};

const PLAYER = {
  playerId: TEXT,
  sessionId: TEXT,
  seats: listOf(wholeFrom(1), 'a list of seats'),
  clientSeed: orNull(matching(CLIENT_SEED_PATTERN, '1 to 64 of A-Z a-z 0-9 _ -')),
};

const VOID = { reason: TEXT, keyId: orNull(TEXT) };

/** What keeps a value from being read as a record. The replay judges its rules, seeds and events. */
export function misfitsInRecord(record: RoundRecord): Misfit[] {
  if (!isObject(record)) return [{ field: 'record', expected: OBJECT.name, stored: record }];
  for (const shape of [FORMAT, RECORD]) {
    const misfits = misfitsIn(record, shape);
    if (misfits.length > 0) return misfits;
  }
  return [
    ...misfitsIn(record.terms, TERMS, 'terms.'),
    ...record.players.flatMap((player, i) => misfitsIn(player, PLAYER, `players[${i}].`)),
    ...(record.void ? misfitsIn(record.void, VOID, 'void.') : []),
  ];
}
