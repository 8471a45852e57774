import { argumentsOf } from '../../src/text/arguments';
import { ENGLISH } from '../../src/text/english';
import { faultOfSentence, missingPluralForms } from '../../src/text/faults';
import { canonicalLocale, directionOf, fallbacksOf } from '../../src/text/locales';
import { BUILT_IN_SENTENCES } from '../../src/text/translations';
import { wordsOf } from '../../src/web/text/words';

describe('the built-in languages', () => {
  it.each(Object.entries(BUILT_IN_SENTENCES))(
    '%s has every sentence, with the arguments of the English one',
    (locale, sentences) => {
      const namesIn = (sentence) => [...argumentsOf(sentence).keys()].sort();
      expect(Object.keys(sentences).sort()).toEqual(Object.keys(ENGLISH).sort());
      for (const [key, sentence] of Object.entries(sentences)) {
        expect([key, faultOfSentence(key, sentence)]).toEqual([key, null]);
        expect([key, namesIn(sentence)]).toEqual([key, namesIn(ENGLISH[key])]);
        expect([key, missingPluralForms(locale, sentence)]).toEqual([key, []]);
      }
    },
  );

  it('have no key that is also a group of keys', () => {
    const keys = Object.keys(ENGLISH);
    expect(keys.filter((key) => keys.some((other) => other.startsWith(`${key}.`)))).toEqual([]);
  });
});

const nested = (depth) => `${'{decks, plural, other {'.repeat(depth)}#${'}}'.repeat(depth)}`;

it.each([
  ['yourturn', 'Go', 'not a known key'],
  ['constructor', 'Go', 'not a known key'],
  ['yourTurn', { text: 'Go' }, 'must be text'],
  ['yourTurn', null, 'must be text'],
  ['yourTurn', ' \u200b', 'is blank'],
  ['youWon', '{amount, select, other {}}', 'is blank'],
  ['yourTurn', 'a\0b', 'no control characters'],
  ['yourTurn', '\ud800', 'valid Unicode'],
  ['yourTurn', 'a'.repeat(2001), 'at most 2000 characters'],
  ['yourTurn', 'Go, {name}', 'uses {name}, but the English sentence has no argument'],
  [
    'youWon',
    '{amount, select, other {{sum}}}',
    'uses {sum}, but the English sentence has {amount}',
  ],
  ['youWon', 'Won {amount', 'closing brace at character 5'],
  ['youWon', "Gain d'{amount}", 'apostrophe that hides {amount}'],
  ['youWon', '{amount, number}', 'that argument is text'],
  ['youWon', '{amount, plural, other {#}}', 'that argument is text'],
  ['youWon', '{amount, date}', 'as a date or time'],
  ['seat', '{seat, number, currency}', 'number style'],
  ['seat', '{seat, number, ::}', 'not valid ICU MessageFormat'],
  ['lobby.decks', '{decks, plural, one {#}}', 'missing other clause'],
  ['lobby.decks', '{decks, plural, eins {#} other {#}}', 'the plural form "eins"'],
  ['lobby.decks', nested(4), 'more than 3 deep'],
])('finds the fault of sentence %#', (key, sentence, fault) => {
  expect(faultOfSentence(key, sentence)).toContain(fault);
});

it.each([
  ['lobby.decks', nested(3)],
  ['lobby.decks', '{decks, plural, =1 {Ett} other {Flere}}'],
  ['youWon', "Gain d''{amount}, c'est <b>bien"],
])('takes %s as %s', (key, sentence) => {
  expect(faultOfSentence(key, sentence)).toBeNull();
});

it('names the plural forms that a language needs', () => {
  expect(missingPluralForms('pl', ENGLISH['lobby.decks'])).toEqual(['few', 'many']);
  expect(missingPluralForms('de', '{decks, plural, =1 {a} other {b}}')).toEqual([]);
});

it.each([
  ['DE-at', 'de-AT de-Latn de en', 'ltr'],
  ['zh-TW', 'zh-TW zh-Hant zh en', 'ltr'],
  ['nn', 'nn-Latn nn nb en', 'ltr'],
  ['iw', 'he-Hebr he en', 'rtl'],
  ['ar-12', 'ar-Arab ar en', 'rtl'],
  ['', 'en-Latn en', 'ltr'],
])('falls back from %j', (locale, fallbacks, direction) => {
  expect(fallbacksOf(locale).join(' ')).toBe(fallbacks);
  expect(directionOf(fallbacksOf(locale)[0])).toBe(direction);
});

describe('the words of a page', () => {
  it('follow the plural rules of each sentence’s own language', () => {
    const decks = '{decks, plural, one {# колода} few {# колоды} other {# колод}}';
    const words = wordsOf([{ locale: 'ru', sentences: { 'lobby.decks': decks } }]);
    expect([21, 2, 6].map((count) => words.lobby.decks({ decks: count }))).toEqual([
      '21 колода',
      '2 колоды',
      '6 колод',
    ]);
    expect(words.freeChips.lost({ count: 21 })).toBe('You lose 21 free chips');
  });

  it('pass over a sentence that cannot be formatted, and keep markup as text', () => {
    const broken = { youWon: 'Gewinn {gone}', yourTurn: '{', gone: 'Weg', close: '<b>Zu</b>' };
    const words = wordsOf([
      { locale: 'de-AT', sentences: broken },
      { locale: 'de', sentences: { youWon: 'Sie gewinnen {amount}' } },
    ]);
    expect([words.youWon({ amount: '5 €' }), words.yourTurn, words.close]).toEqual([
      'Sie gewinnen 5 €',
      'Your turn',
      '<b>Zu</b>',
    ]);
  });

  it('can be in a language that Intl does not know', () => {
    const words = wordsOf([{ locale: 'qaa', sentences: { seat: 'Qa {seat, number}' } }]);
    expect(words.seat({ seat: 2 })).toBe('Qa 2');
  });

  it('keep amounts and English fallbacks in order among right-to-left text', () => {
    const words = wordsOf([{ locale: 'he', sentences: { youWon: 'זכית {amount}' } }]);
    expect(words.youWon({ amount: '€5' })).toBe('\u2067זכית \u2068€5\u2069\u2069');
    expect(words.timeRanOut).toBe('\u2066Time ran out.\u2069');
  });
});

it('gives a tag only a form that can be sent again', () =>
  expect(['DE-at', 'en-US-posix'].map(canonicalLocale)).toEqual(['de-AT', null]));
