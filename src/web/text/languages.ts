import { en, type Words } from './en';
import { it } from './it';
import { nb } from './nb';

export const LANGUAGES = { en, it, nb } satisfies Record<string, Words>;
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
