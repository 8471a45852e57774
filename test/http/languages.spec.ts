import { KeysService } from '../../src/operators/keys/keys.service';
import { ENGLISH } from '../../src/text/english';
import { useCasino } from '../support/casino';
import { ok, Operator, verdict } from '../support/client';

const casino = useCasino();
const reason = 'Testing';
const KEYS = Object.keys(ENGLISH);

const upload = (locale, sentences, operator = casino.operator) =>
  operator.send('put', `/languages/${locale}`, { sentences });
const change = (locale, fields) =>
  casino.operator.patch(`/languages/${locale}?reason=${reason}`, fields);
const newOperator = async (name) =>
  new Operator(
    casino.url,
    await casino.app.get(KeysService).create(name, { scopes: ['read', 'tables'] }),
  );

it('takes a translation of the English source, changes it, removes it, and records each step', async () => {
  const { operator } = casino;
  const { builtInSentences } = await operator.auditor.read('/languages/en');
  const { close, ...sentences } = { ...builtInSentences, yourTurn: 'À vous' };
  expect(ok(await upload('FR-ca', sentences))).toEqual({
    locale: 'fr-CA',
    sentences,
    builtInSentences: {},
    missingKeys: ['close'],
  });

  const edit = { sentences: { close, yourTurn: 'À toi' }, removeSentences: ['dealer'] };
  ok(await change('fr-CA', edit));
  expect(ok(await change('fr-CA', edit)).missingKeys).toEqual(['dealer']);
  expect((await operator.read('/languages')).items).toEqual(
    ['de', 'en', 'es', 'fr-CA', 'it', 'nb'].map((locale) =>
      locale === 'fr-CA'
        ? { locale, builtIn: false, ownCount: KEYS.length - 1, missingCount: 1 }
        : { locale, builtIn: true, ownCount: 0, missingCount: 0 },
    ),
  );
  expect(verdict(await (await newOperator('other')).get('/languages/fr-CA'))).toBe('404 not_found');

  for (const expected of ['204', '404 not_found'])
    expect(verdict(await operator.send('delete', '/languages/fr-CA'))).toBe(expected);
  expect(verdict(await operator.get('/languages/fr-CA'))).toBe('404 not_found');
  const changes = await operator.all('/audit/changes', { subject: 'language', subjectId: 'fr-CA' });
  expect(changes).toHaveLength(3);
  expect([changes[1].reason, changes[1].before, changes[1].after]).toEqual([
    reason,
    { dealer: 'Dealer', yourTurn: 'À vous' },
    edit.sentences,
  ]);
});

it('gives a session the sentences of its locale and fallbacks, even after it has ended', async () => {
  const translations = ['de-AT', 'de', 'en'].map((locale) => ({
    locale,
    sentences: { yourTurn: `In ${locale}` },
  }));
  for (const { locale, sentences } of translations) ok(await change(locale, { sentences }));
  ok(await upload('es', { yourTurn: 'Te toca' }));
  const player = await casino.operator.seat(await casino.operator.createTable(), {
    locale: 'de_at',
  });
  const expected = { locale: 'de-at', translations, lobbyUrl: null };
  expect(await player.read('/sessions/current/branding')).toEqual(expected);
  ok(await player.send('delete', '/sessions/current'));
  expect(await player.read('/sessions/current/branding')).toEqual(expected);
  expect((await casino.operator.read('/languages/de-AT')).missingKeys).toEqual([]);
});

it('names each sentence that it refuses, and saves none', async () => {
  const { status, body } = await upload('sv', {
    close: 'Stäng',
    youWon: 'Du vinner {belopp}',
    youLost: 'Du förlorar {amount',
    'help.goal': 'Mål',
  });
  expect([status, body.errors.map(({ field }) => field)]).toEqual([
    400,
    ['sentences.youWon', 'sentences.youLost', 'sentences.help.goal'],
  ]);
  for (const [fields, detail] of [
    [{ removeSentences: ['help.goal'] }, 'removeSentences.help.goal is not a known key'],
    [{ sentences: { close: 'Stäng' }, removeSentences: ['close'] }, 'must not name close'],
    [{ sentences: ['Stäng'] }, 'sentences must be an object'],
  ])
    expect((await change('sv', fields)).body.detail).toContain(detail);
  expect(verdict(await casino.operator.get('/languages/sv'))).toBe('404 not_found');
  expect(verdict(await upload('en-12', {}))).toBe('400 invalid_request');
});

it('loses none of several changes that are made at once', async () => {
  const keys = ['close', 'dealer', 'you', 'total'];
  await Promise.all(keys.map(async (key) => ok(await change('fi', { sentences: { [key]: key } }))));
  expect(Object.keys((await casino.operator.read('/languages/fi')).sentences)).toHaveLength(4);
});

it('bounds the size of a language, and the number of languages', async () => {
  const long = (keys) => Object.fromEntries(keys.map((key) => [key, 'ก'.repeat(2000)]));
  ok(await upload('th', long(KEYS.slice(0, 16))));
  const tooMuch = await change('th', { sentences: long(KEYS.slice(16, 17)) });
  expect(tooMuch.body.detail).toContain('at most 100000 bytes');
  expect(verdict(await upload('th', long(KEYS)))).toBe('413 payload_too_large');

  const operator = await newOperator('polyglot');
  const add = (index) => upload(`en-var${1000 + index}`, { close: 'Shut' }, operator);
  for (let index = 0; index < 100; index++) ok(await add(index));
  expect((await add(100)).body.detail).toContain('100 languages');
  ok(await add(99));
});
