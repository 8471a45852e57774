import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { findUnreadable, printFor } from '../../src/palette/palette';
import { useCasino } from '../support/casino';
import { ok, verdict } from '../support/client';
import { png } from '../support/images';

const casino = useCasino();
const reason = 'A test';
const base64 = (bytes) => Buffer.from(bytes).toString('base64');

const save = (id, fields, operator = casino.operator) =>
  operator.send('put', `/themes/${id}`, { name: 'Aurora', ...fields });
const remove = (id, operator = casino.operator) => operator.send('delete', `/themes/${id}`);
const change = ({ id }, fields) => casino.operator.patch(`/tables/${id}`, { ...fields, reason });
const fetchImage = (url) => fetch(casino.url + new URL(url).pathname);

it('saves what it returned, replaces, lists and deletes, and records each change without bytes', async () => {
  const operator = await casino.newOperator('lifecycle');
  const logo = base64(png(300, 80));
  const first = ok(
    await save(
      'aurora',
      { logo, colours: { accent: '#5FE3D0' }, helpUrl: 'https://casino.example/help' },
      operator,
    ),
  );
  expect(first).toEqual({
    id: 'aurora',
    name: 'Aurora',
    logo: expect.stringMatching(/^http.+\/theme-images\/lifecycle\/[0-9a-f]{64}$/),
    colours: { accent: '#5fe3d0' },
    helpUrl: 'https://casino.example/help',
  });
  expect(ok(await save('aurora', await operator.read('/themes/aurora'), operator))).toEqual(first);
  expect(ok(await save('copy', first, operator))).toEqual({ ...first, id: 'copy' });
  expect(ok(await save('aurora', { logo: null }, operator))).toEqual({
    id: 'aurora',
    name: 'Aurora',
  });
  expect((await operator.all('/themes')).map(({ id }) => id)).toEqual(['copy', 'aurora']);

  expect(verdict(await casino.operator.get('/themes/copy'))).toBe('404 not_found');
  expect(verdict(await save('borrowed', first))).toBe('400 invalid_request');

  expect(verdict(await remove('copy?reason=Old', operator))).toBe('204');
  expect(verdict(await remove('copy', operator))).toBe('404 not_found');
  expect((await fetchImage(first.logo)).status).toBe(404);
  const changes = await operator.all('/audit/changes', { subject: 'theme' });
  expect(changes.map(({ action }) => action)).toEqual([
    'deleted',
    'changed',
    'created',
    'changed',
    'created',
  ]);
  expect(changes[0]).toMatchObject({ reason: 'Old', before: { logo: first.logo } });
  expect(JSON.stringify(changes)).not.toContain(logo.slice(0, 20));
});

it.each([
  ['image/png', png(2048, 2048)],
  ['image/jpeg', readFileSync('test/fixtures/black.jpg')],
  ['image/webp', readFileSync('test/fixtures/clear.webp')],
])('serves %s to anyone, as its bytes say and whatever it was called', async (type, bytes) => {
  const wrapped = base64(bytes).replace(/.{76}/g, '$&\n');
  const theme = ok(
    await save('images', { logo: wrapped, cardBack: `data:text/html;base64,${base64(bytes)}` }),
  );
  expect(theme.cardBack).toBe(theme.logo);
  const response = await fetchImage(theme.logo);
  expect(base64(await response.arrayBuffer())).toBe(base64(bytes));
  expect(Object.fromEntries(response.headers)).toMatchObject({
    'content-type': type,
    'cache-control': 'public, max-age=31536000, immutable',
    'x-content-type-options': 'nosniff',
    'content-security-policy': "default-src 'none'; sandbox",
  });
});

it.each([
  [
    'logo',
    'none of those',
    base64('<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>'),
  ],
  ['logo', 'none of those', base64('GIF89a\x01\0\x01\0\0\0\0;')],
  ['logo', 'none of those', base64(png(8, 8).subarray(0, 14))],
  ['logo', 'none of those', ''],
  ['logo', '2049 × 1 pixels', base64(png(2049, 1))],
  ['logo', '0 × 1 pixels', base64(png(0, 1))],
  ['cardBack', 'it has 701 KiB', base64(Buffer.concat([png(8, 8), randomBytes(700 * 1024)]))],
  ['cardBack', 'in base64', 'https://casino.example/back.png'],
  ['helpUrl', 'http or https', 'javascript:alert(1)'],
  ['responsibleGamblingUrl', 'http or https', '//casino.example'],
  ['name', 'not all blank', ' '],
  ['colours', 'a colour such as', { text: '#fff; background: red' }],
])('refuses a wrong %s: %s', async (field, words, value) => {
  const { body } = await save('refused', { [field]: value });
  expect(body).toMatchObject({ code: 'invalid_request', detail: expect.stringContaining(words) });
  expect(body.errors[0].field).toContain(field);
});

it('keeps 100 themes for an operator, also when the last ones race', async () => {
  const operator = await casino.newOperator('many');
  for (let count = 0; count < 98; count++) ok(await save(`t${count}`, {}, operator));
  const last = await Promise.all(['a', 'b', 'c', 'd'].map((id) => save(id, {}, operator)));
  expect(last.map(verdict).sort()).toEqual([
    '200',
    '200',
    '422 invalid_theme',
    '422 invalid_theme',
  ]);
  expect(verdict(await save('t0', { name: 'Still changes' }, operator))).toBe('200');
  expect(verdict(await save('none', {}))).toBe('400 invalid_request');
});

describe('contrast', () => {
  it('names each pair that cannot be read, with its ratio', async () => {
    const colours = { background: '#ffffff', panel: '#ffffff', mutedText: '#777777' };
    const { body } = await save('pale', { colours });
    expect(body).toMatchObject({ status: 422, code: 'invalid_theme' });
    expect(body.errors).toEqual(
      ['background', 'panel'].map((under) => ({
        field: 'colours.mutedText',
        message: `mutedText #777777 on ${under} #ffffff has a contrast of 4.47:1, and needs 4.5:1`,
      })),
    );
    ok(await save('pale', { colours: { ...colours, mutedText: '#767676' } }));
  });

  it.each([
    [{ text: '#222222' }, 'text on background'],
    [{ panel: '#eeeeee' }, 'text on panel'],
    [{ accent: '#202080' }, 'accent on background'],
    [{ accentText: '#ffffff' }, 'accentText on accent'],
    [{ background: '#000000', panel: '#999999' }, 'error on panel'],
    [{ feltText: '#000000' }, 'feltText on felt'],
    [{ felt: '#767676', feltText: '#ffffff' }, 'feltText on the lit middle of the felt'],
  ])('finds in %j: %s', (colours, pair) => {
    expect(
      findUnreadable(colours).map(({ text, background }) => `${text} on ${background}`),
    ).toContain(pair);
  });

  it('chooses readable colours beside a dark or a light background', () => {
    for (const background of [undefined, '#000000', '#0d1026', '#3a0d18', '#ffffff', '#f6efe0'])
      expect(findUnreadable({ background })).toEqual([]);
  });

  it('chooses a print for any felt', () => {
    const felts = fc.nat(0xffffff).map((rgb) => `#${rgb.toString(16).padStart(6, '0')}`);
    fc.assert(
      fc.property(felts, (felt) =>
        findUnreadable({ felt, feltText: printFor(felt, felt) }).every(({ ratio }) => ratio >= 3),
      ),
      { seed: 21, numRuns: 2000 },
    );
  });

  it('holds on a table’s own felt, whichever is changed last', async () => {
    const { operator } = casino;
    const colours = { feltText: '#ffffff' };
    ok(await save('white-print', { colours }));
    ok(await save('any-print', {}));
    const pale = await operator.createTable({ feltColour: '#eeeeee', themeId: 'any-print' });
    const themed = await operator.createTable({ themeId: 'white-print' });
    const { gameId, currency, minBet, maxBet } = pale;
    const both = { feltColour: '#eeeeee', themeId: 'white-print' };
    for (const { body } of [
      await operator.post('/tables', { id: 'both', gameId, currency, minBet, maxBet, ...both }),
      await change(pale, { themeId: 'white-print' }),
      await change(themed, { feltColour: '#eeeeee' }),
      await save('any-print', { colours }),
      await operator.post('/sessions', { playerId: 'p', tableId: pale.id, themeId: 'white-print' }),
    ])
      expect(body).toMatchObject({
        code: 'invalid_theme',
        detail: expect.stringContaining(
          'feltText #ffffff on felt #eeeeee has a contrast of 1.16:1',
        ),
      });
    ok(await change(pale, { themeId: 'white-print', feltColour: 'none' }));
  });
});

it('gives a session its own theme or its table’s, and keeps themes out of the record', async () => {
  const { operator } = casino;
  ok(await save('of-table', { colours: { felt: '#27306e' } }));
  ok(await save('of-session', { colours: { felt: '#5a1020' } }));
  const table = await operator.createTable({ themeId: 'of-table' });
  const players = [];
  for (const themeId of [undefined, 'of-session', 'none'])
    players.push(await operator.seat(table, { themeId }));
  const looks = async () => {
    const sessions = await Promise.all(players.map((player) => player.read('/sessions/current')));
    return sessions.map(({ theme, table }) => `${theme?.id} ${table.feltColour}`);
  };
  expect(await looks()).toEqual(['of-table #27306e', 'of-session #5a1020', 'undefined #0d6543']);

  const { record } = await operator.read(`/audit/rounds/${(await players[1].play(200)).id}`);
  expect(JSON.stringify(record)).not.toMatch(/theme|of-table|of-session|Aurora/);

  expect(verdict(await remove('of-table'))).toBe('409 theme_in_use');
  ok(await remove('of-session'));
  expect(ok(await change(table, { feltColour: '#123456' })).themeId).toBe('of-table');
  expect(await looks()).toEqual(['of-table #123456', 'of-table #123456', 'undefined #123456']);

  expect(ok(await change(table, { themeId: 'none', feltColour: 'none' }))).not.toHaveProperty(
    'themeId',
  );
  expect(await looks()).toEqual(Array(3).fill('undefined #0d6543'));
  ok(await remove('of-table'));
  expect(verdict(await change(table, { themeId: 'of-table' }))).toBe('404 not_found');
  const launch = { playerId: 'p', tableId: table.id, themeId: 'of-table' };
  expect(verdict(await operator.post('/sessions', launch))).toBe('404 not_found');
});
