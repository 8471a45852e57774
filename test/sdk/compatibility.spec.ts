import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import baseline from '../../openapi/baseline/openapi.json';
import present from '../../openapi/openapi.json';
import wallet from '../../openapi/operator-wallet.json';
import {
  breakingChanges,
  changesSinceRelease,
  INTENDED_BREAKS,
} from '../../scripts/breaking-changes';
import { scratchFolder } from '../support/database';

function edited(edit) {
  const document = structuredClone(present);
  const { paths, components } = document;
  edit({ paths, bet: paths['/rounds'].post, ...components.schemas, ...components.responses });
  return document;
}

const codesOf = (response) => response.content['application/problem+json'].examples;
const text = { type: 'string' };
const query = (required) => ({ name: 'brand', in: 'query', required, schema: text });

it('keeps every promise of the last release, but for the breaks that are listed', () => {
  expect(changesSinceRelease()).toEqual([]);
});

it('reports a break that is not listed, and a listed one that did not happen', () => {
  expect(changesSinceRelease([])).toEqual(INTENDED_BREAKS);
  expect(changesSinceRelease([...INTENDED_BREAKS, 'Bet: field seat was removed'])).toEqual([
    'listed, but not found: Bet: field seat was removed',
  ]);
});

it.each([
  ['API: GET /games/{gameId} was removed', ({ paths }) => delete paths['/games/{gameId}']],
  ['POST /rounds: its id changed', ({ bet }) => (bet.operationId = 'wager')],
  ['POST /rounds: tag Rounds was removed', ({ bet }) => (bet.tags = ['Play'])],
  ['caller sessionToken was removed', ({ bet }) => (bet.security = [{ operatorKey: [] }])],
  ['caller anyone was removed', ({ paths }) => (paths['/health/live'].get.security = [{ a: [] }])],
  ['POST /rounds: status 201 was removed', ({ bet }) => delete bet.responses[201]],
  ['header Idempotent-Replayed was removed', ({ bet }) => delete bet.responses[201].headers],
  [
    '409: error code too_soon was removed',
    ({ bet }) => delete codesOf(bet.responses[409]).too_soon,
  ],
  ['404: error code not_found was removed', ({ NotFound }) => delete codesOf(NotFound).not_found],
  ['query parameter brand is now required', ({ bet }) => bet.parameters.push(query(true))],
  ['header parameter Idempotency-Key was removed', ({ bet }) => (bet.parameters = [])],
  [
    'GET /rounds: its parameters changed places',
    ({ paths }) => paths['/rounds'].get.parameters.unshift(query(false)),
  ],
  ['Round: field paid was removed', ({ Round }) => delete Round.properties.paid],
  ['RoundEvent: field card was removed', ({ RoundEvent }) => delete RoundEvent.properties.card],
  ['Bet: field seat was removed', ({ Bet }) => delete Bet.properties.seat],
  ['Bet: field seat is now required', ({ Bet }) => Bet.required.push('seat')],
  [
    'Bet: field side is now required',
    ({ Bet }) => Bet.required.push('side') && (Bet.properties.side = text),
  ],
  ['Hand: field cards may now be absent', ({ Hand }) => Hand.required.shift()],
  ['Round.paid: its type changed', ({ Round }) => (Round.properties.paid.type = 'string')],
  ['Round.paid: its format changed', ({ Round }) => (Round.properties.paid.format = 'int32')],
  ['Round.paid: its nullable changed', ({ Round }) => (Round.properties.paid.nullable = true)],
  ['Round.dealer: its nullable changed', ({ Round }) => (Round.properties.dealer.nullable = true)],
  [
    'Round.seats[]: its name changed',
    ({ Round }) => (Round.properties.seats.items.$ref = '#/components/schemas/FeltSeat'),
  ],
  ['Bet.seat: its maximum changed', ({ Bet }) => (Bet.properties.seat.maximum = 5)],
  ['Bet.amount: its minimum changed', ({ Bet }) => (Bet.properties.amount.minimum = 2)],
  ['LastBet.seat: its maximum changed', ({ LastBet }) => (LastBet.properties.seat.maximum = 9)],
  [
    'NewRound.clientSeed: its pattern changed',
    ({ NewRound }) => (NewRound.properties.clientSeed.pattern = '^a$'),
  ],
  ['NewAction.action: value hit was removed', ({ Action }) => Action.enum.shift()],
  ['status: its enum changed', ({ RoundStatus }) => RoundStatus.enum.push('paused')],
  [
    'Problem.code: value too_soon was removed',
    ({ Problem: { properties } }) =>
      (properties.code.description = properties.code.description.replace('`too_soon`, ', '')),
  ],
])('finds that %s', (change, edit) => {
  expect(breakingChanges(present, edited(edit))).toContainEqual(expect.stringContaining(change));
});

it.each([
  ['a route', ({ paths, bet }) => (paths['/side-bets'] = { post: bet })],
  ['a caller', ({ bet }) => bet.security.push({ operatorKey: [] })],
  ['an error code', ({ bet }) => (codesOf(bet.responses[409]).on_a_break = {})],
  ['an optional parameter', ({ bet }) => bet.parameters.push(query(false))],
  ['an optional field in a request', ({ Bet }) => (Bet.properties.side = text)],
  [
    'a field in a response',
    ({ Round }) => Round.required.push('tip') && (Round.properties.tip = text),
  ],
  ['an action', ({ Action }) => Action.enum.push('switch')],
  ['a wider range in a request', ({ Bet }) => (Bet.properties.seat.maximum = 9)],
  ['other words', ({ bet }) => (bet.summary = 'Wager')],
])('lets a release add %s', (_, edit) => {
  expect(breakingChanges(present, edited(edit))).toEqual([]);
});

it.each([
  [[], ({ DebitCall }) => DebitCall.required.push('tip') && (DebitCall.properties.tip = text)],
  [['DebitCall: field type may now be absent'], ({ DebitCall }) => DebitCall.required.shift()],
  [['Balance: field bonus is now required'], ({ Balance }) => Balance.required.push('bonus')],
  [['API: POST /tip must now be served'], ({ paths }) => (paths['/tip'] = paths['/debit'])],
])('finds %j for an operator who serves the wallet', (changes, edit) => {
  const later = structuredClone(wallet);
  edit({ paths: later.paths, ...later.components.schemas });
  expect(breakingChanges(wallet, later, 'response')).toEqual(changes);
});

it('refreshes the baseline over a breaking change only when told to', () => {
  const copy = scratchFolder();
  for (const folder of ['scripts', 'openapi']) {
    cpSync(join(__dirname, '../..', folder), join(copy, folder), { recursive: true });
  }
  const broken = edited(({ paths }) => delete paths['/games']);
  writeFileSync(join(copy, 'openapi/openapi.json'), JSON.stringify(broken));
  const refresh = (...args) => {
    const script = join(copy, 'scripts/refresh-baseline.js');
    const { status } = spawnSync(process.execPath, [script, ...args]);
    return [status, JSON.parse(readFileSync(join(copy, 'openapi/baseline/openapi.json'), 'utf8'))];
  };
  const [refused, allowed] = [refresh(), refresh('--allow-breaking')];
  rmSync(copy, { recursive: true });

  expect(refused).toEqual([1, baseline]);
  expect(allowed).toEqual([0, broken]);
});
