import { type Game, isObject } from '../game/engine';
import { type Kind, label } from '../infra/validation';
import { LANGUAGE_NAMES } from '../text';

/** By language tag. */
export type Names = Record<string, string>;

/** The languages of the built-in pages. Every table and game has a name in each. */
const LANGUAGES = Object.keys(LANGUAGE_NAMES);
const MAX_LANGUAGES = 32;
const LANGUAGE = /^[a-z]{2,3}(-[A-Za-z0-9]{2,8}){0,3}$/;

const shownName = label(200, 'Black Jack');

export const names: Kind = {
  schema: {
    type: 'object',
    additionalProperties: { type: 'string' },
    example: { en: 'Rome', it: 'Roma', nb: 'Roma' },
  },
  expected: `an object from 1 to ${MAX_LANGUAGES} language tags, such as it or pt-BR, to names of ${shownName.expected}`,
  holds(value) {
    const given = isObject(value) ? Object.entries(value) : [];
    const isName = ([language, name]: [string, unknown]) =>
      LANGUAGE.test(language) && shownName.holds(name);
    // A reply adds the built-in languages, and must be accepted when it is sent back.
    const counted = given.filter(([language]) => !LANGUAGES.includes(language));
    return given.length > 0 && counted.length <= MAX_LANGUAGES && given.every(isName);
  },
};

/** A missing name is taken from a regional form of its language, then from English, then from any language. */
export function inEachLanguage(given: Names): Names {
  const tags = Object.keys(given).sort();
  const nameIn = (language: string) =>
    given[tags.find((tag) => tag.split('-')[0] === language) ?? ''];
  const fallback = nameIn('en') ?? given[tags[0] ?? ''] ?? '';
  return {
    ...Object.fromEntries(LANGUAGES.map((language) => [language, nameIn(language) ?? fallback])),
    ...given,
  };
}

export const namesOfGame = ({ name, translations }: Pick<Game, 'name' | 'translations'>): Names =>
  inEachLanguage({ en: name, ...translations });
