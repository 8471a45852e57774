import 'reflect-metadata';
import { validateSync } from 'class-validator';
import { In, optional } from '../../src/infra/http/fields';
import { ValidationPipe } from '../../src/infra/http/validation';
import * as kinds from '../../src/infra/validation/kinds';

const { choice, flag, integer, line, list, matching, text, uuid } = kinds;
const digit = integer(1, 9);
const letters = matching(/^[a-z]+$/, 'letters', 'abc');
const pair = (item) => list(item, { minItems: 1, maxItems: 2 });
const trimmed = {
  ...letters,
  holds: (value) => typeof value === 'string' && letters.holds(value.trim()),
};

function requestWith(kind, presence = undefined) {
  class Request {}
  In(kind, 'A field.', presence)(Request.prototype, 'field');
  return Request;
}

const VALUES = [
  0,
  1,
  9,
  10,
  1.5,
  '1',
  '',
  'a',
  ' a ',
  'A',
  true,
  {},
  [],
  [1],
  ['a'],
  [1, 10],
  [1, 2, 3],
  [null],
  [[1]],
  [[]],
  [{}],
  '019b5473-6a10-7c3e-9d52-3f1a8be07c44',
];

it.each([
  ['an integer', digit, [1, 9]],
  ['a pattern', letters, ['a']],
  ['a choice', choice('Letter', ['a', '1']), ['1', 'a']],
  ['a flag', flag, [true]],
  ['text', text('a'), VALUES.filter((value) => typeof value === 'string')],
  ['a UUID', uuid, VALUES.slice(-1)],
  ['a list', pair(digit), [[1]]],
  ['a list of objects', pair(kinds.anyObject), [[{}]]],
  ['a list of lists', pair(pair(digit)), [[[1]]]],
  ['a line', line(1, 'a'), ['1', 'a', 'A']],
  ['a kind spread with a test of its own', trimmed, ['a', ' a ']],
])('takes only the values of %s', (_, kind, taken) => {
  const Request = requestWith(kind);
  const isValid = (field) => validateSync(Object.assign(new Request(), { field })).length === 0;

  expect(VALUES.filter(isValid)).toEqual(taken);
  expect(VALUES.filter((value) => kind.holds(value))).toEqual(taken);
});

it('says once what a field must be, however many constraints it breaks', () => {
  const read =
    (body, presence = undefined) =>
    () =>
      new ValidationPipe().transform(body, {
        type: 'body',
        metatype: requestWith(digit, presence),
      });

  expect(read({ field: 'x' })).toThrow(/^field must be a whole number from 1 to 9\.?$/);
  expect(read({})).toThrow(/^field is required, and must be a whole number from 1 to 9\.?$/);
  expect(read({ field: null }, optional)()).toEqual({});
});
