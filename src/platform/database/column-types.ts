import { types } from 'pg';
import { timeOf } from '../time';
import { UnreadableValue } from './faults';

type Parser = (text: string) => unknown;

const standardParser = types.getTypeParser as (oid: number) => Parser;
const { INT8, TIMESTAMPTZ, BYTEA } = types.builtins;

const unreadable = (text: string) => new UnreadableValue(`${text} is out of range`);

function safeInteger(text: string): number {
  const value = Number(text);
  if (!Number.isSafeInteger(value)) throw unreadable(text);
  return value;
}

const parseDate = standardParser(TIMESTAMPTZ);

/** `pg` gives null for a style that it does not know, which would pass for 1970 or for no time. */
function date(text: string): Date {
  const value = parseDate(text);
  if (!(value instanceof Date) || Number.isNaN(value.getTime())) throw unreadable(text);
  return value;
}

function hex(text: string): string {
  if (!text.startsWith('\\x')) throw new UnreadableValue('bytes came in another form than hex');
  return text.slice('\\x'.length);
}

/** `pg` gives a `bigint` as text. This is the one place that turns it into a number. */
const ENTITY_PARSERS = new Map<number, Parser>([
  [INT8, safeInteger],
  [TIMESTAMPTZ, date],
]);

export const entityTypes = {
  getTypeParser: (oid: number): Parser => ENTITY_PARSERS.get(oid) ?? standardParser(oid),
};

const ROW_PARSERS = new Map<number, Parser>([
  ...ENTITY_PARSERS,
  [TIMESTAMPTZ, (text) => timeOf(date(text))],
  [BYTEA, hex],
]);

/** Plain rows hold times and bytes as they are served: RFC 3339 and hex. */
export const rowParserFor = (oid: number): Parser => ROW_PARSERS.get(oid) ?? standardParser(oid);
