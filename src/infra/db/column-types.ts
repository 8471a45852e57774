import { types } from 'pg';
import { type Time, timeOf, UnreadableValue } from '../common';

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

const IN_UTC = /^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d{1,3})?\+00$/;

/** Play reads several times a command, so the usual form is respelt and not parsed. */
const time = (text: string): Time =>
  IN_UTC.test(text)
    ? `${text.slice(0, 10)}T${text.slice(11, 19)}.${text.slice(20, -3).padEnd(3, '0')}Z`
    : timeOf(date(text));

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

const ROW_PARSERS = new Map<number, Parser>([...ENTITY_PARSERS, [TIMESTAMPTZ, time], [BYTEA, hex]]);

/** Plain rows hold times and bytes as they are served: RFC 3339 and hex. */
export const rowParserFor = (oid: number): Parser => ROW_PARSERS.get(oid) ?? standardParser(oid);
