import { types } from 'pg';
import { entityTypes, rowParserFor } from '../../src/infra/db/column-types';

const { TIMESTAMPTZ, BYTEA } = types.builtins;

it.each(['25/12/2026 10:00:00 UTC', 'Fri Dec 25 10:00:00 2026 UTC', 'infinity'])(
  'the time %j is an error, and never a default',
  (text) => {
    expect(() => rowParserFor(TIMESTAMPTZ)(text)).toThrow(text);
    expect(() => entityTypes.getTypeParser(TIMESTAMPTZ)(text)).toThrow(text);
  },
);

it('bytes that are not in hex are an error', () => {
  expect(() => rowParserFor(BYTEA)('ab\\001')).toThrow('hex');
});
