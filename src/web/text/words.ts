import { IntlMessageFormat } from 'intl-messageformat';
import { argumentsOf, ENGLISH, nest, parseSentence, type Sentences } from '../../text';
import { Words } from '../generated/words';

export type { Words };

type Values = Record<string, string | number>;

/**
 * The key `help.aim` becomes `words.help.aim`. A sentence with arguments becomes a function, as in
 * `words.seat({ seat: 3 })`.
 */
export function wordsOf(locale: string, sentences: Sentences): Words {
  const entries = Object.entries(ENGLISH).map(([key, source]) => {
    const format = (values?: Values) =>
      new IntlMessageFormat(parseSentence(sentences[key] ?? source), locale).format(values);
    return [key, argumentsOf(source).size > 0 ? format : format()] as const;
  });
  return nest(Object.fromEntries(entries)) as unknown as Words;
}

export const en = wordsOf('en', ENGLISH);
