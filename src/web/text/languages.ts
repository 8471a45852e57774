import { it, nb } from '../../text';
import { en, wordsOf } from './words';

export const LANGUAGES = { en, it: wordsOf('it', it), nb: wordsOf('nb', nb) };
type Language = keyof typeof LANGUAGES;

export function languageOf(locale: string): Language {
  const language = locale.toLowerCase().split('-')[0] ?? '';
  if (['nb', 'no', 'nn'].includes(language)) return 'nb';
  return language === 'it' ? 'it' : 'en';
}

/** The API takes some tags that Intl does not. */
export function usableLocale(locale: string): string {
  try {
    return Intl.NumberFormat.supportedLocalesOf(locale)[0] ?? languageOf(locale);
  } catch {
    return languageOf(locale);
  }
}
