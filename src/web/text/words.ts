import { IntlMessageFormat } from 'intl-messageformat';
import { argumentsOf, directionOf, ENGLISH, nest, parseSentence, type Sentences } from '../../text';
import { Words } from '../generated/words';

export type { Words };

/** Some sentences in one language. */
export interface Translation {
  locale: string;
  sentences: Sentences;
}

export type Values = Record<string, string | number>;

const SOURCE: Translation = { locale: 'en', sentences: ENGLISH };
const TAKES_VALUES = Object.entries(ENGLISH).map(
  ([key, sentence]) => [key, argumentsOf(sentence).size > 0] as const,
);

const ISOLATES = { ltr: '\u2066', rtl: '\u2067', auto: '\u2068' };

/** A right-to-left page has parts that run left to right: amounts, English fallbacks and the felt. Each keeps its own order. */
const isolate = (text: string, direction: keyof typeof ISOLATES = 'auto') =>
  `${ISOLATES[direction]}${text}\u2069`;

const isolateAll = (values: Values): Values =>
  Object.fromEntries(
    Object.entries(values).map(([name, value]) => [
      name,
      typeof value === 'string' ? isolate(value) : value,
    ]),
  );

/**
 * Uses the first translation that has the key and can be formatted. A sentence follows the plural rules of its own
 * language, so an English fallback on a Russian page says "21 decks".
 */
export function formatSentence(translations: Translation[], key: string, values: Values = {}) {
  const isRightToLeft = directionOf(translations[0]?.locale ?? 'en') === 'rtl';
  for (const { locale, sentences } of [...translations, SOURCE]) {
    const sentence = sentences[key];
    if (sentence === undefined) continue;
    try {
      const format = new IntlMessageFormat(parseSentence(sentence), locale);
      const text = format.format(isRightToLeft ? isolateAll(values) : values) as string;
      return isRightToLeft ? isolate(text, directionOf(locale)) : text;
    } catch {
      // An upgrade can take away an argument that an operator's sentence still uses.
    }
  }
  return key;
}

/**
 * The key `help.aim` becomes `words.help.aim`. A sentence with arguments becomes a function, as in
 * `words.seat({ seat: 3 })`.
 */
export function wordsOf(translations: Translation[]): Words {
  const entries = TAKES_VALUES.map(([key, takesValues]) => {
    const format = (values?: Values) => formatSentence(translations, key, values);
    return [key, takesValues ? format : format()] as const;
  });
  return nest(Object.fromEntries(entries)) as unknown as Words;
}

export const en = /* @__PURE__ */ wordsOf([]);
