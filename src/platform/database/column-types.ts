import { types } from 'pg';
import { timeOf } from '../time';

type Parser = (text: string) => unknown;

const standardParser = types.getTypeParser as (oid: number) => Parser;
const { INT8, TIMESTAMPTZ, BYTEA } = types.builtins;

function safeInteger(text: string): number {
  const value = Number(text);
  if (!Number.isSafeInteger(value)) throw new RangeError(`${text} is not a safe integer`);
  return value;
}

const parseDate = standardParser(TIMESTAMPTZ) as (text: string) => Date;

/** `pg` gives a `bigint` as text. This is the one place that turns it into a number. */
const ENTITY_PARSERS = new Map<number, Parser>([[INT8, safeInteger]]);

export const entityTypes = {
  getTypeParser: (oid: number): Parser => ENTITY_PARSERS.get(oid) ?? standardParser(oid),
};

const ROW_PARSERS = new Map<number, Parser>([
  ...ENTITY_PARSERS,
  [TIMESTAMPTZ, (text) => timeOf(parseDate(text))],
  [BYTEA, (text) => text.slice('\\x'.length)],
]);

/** Plain rows hold times and bytes as they are served: RFC 3339 and hex. */
export const rowParserFor = (oid: number): Parser => ROW_PARSERS.get(oid) ?? standardParser(oid);
