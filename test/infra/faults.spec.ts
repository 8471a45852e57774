import { isConflict, isOutage } from '../../src/infra/db/errors';

it.each([
  ['23505', 'duplicate key value violates unique constraint "ledger_by_key"', true],
  ['23505', 'duplicate key value violates unique constraint "ledger_by_key_102045"', true],
  [
    '23514',
    'new row for relation "wallets_102007" violates check constraint "wallets_covered"',
    true,
  ],
  ['23514', 'new row for relation "ledger" violates check constraint "ledger_balanced"', false],
  ['22P02', 'invalid input syntax for type uuid: "ledger_by_key"', false],
])('a %s with "%s" is a conflict: %s', (code, message, expected) => {
  expect(isConflict({ code, message, severity: 'ERROR' })).toBe(expected);
});

it.each([
  ['SSL SYSCALL error: EOF detected', 'while executing command on 10.0.0.2:5432', true],
  ['failure on connection marked as essential: 10.0.0.2:5432', undefined, true],
  ['cache lookup failed for type 0', undefined, false],
])('an internal error "%s" at %s is an outage: %s', (message, where, expected) => {
  expect(isOutage({ code: 'XX000', message, where, severity: 'ERROR' })).toBe(expected);
});
