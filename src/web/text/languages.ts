import { ENGLISH, fallbacksOf, type Sentences } from '../../text';
import type { Translation } from './words';

const FOLDER = '../../text/built-in';
const FILES = import.meta.glob<Sentences>(
  ['../../text/built-in/*.json', '!../../text/built-in/en.json'],
  { import: 'default' },
);

/** Gives no sentences if their file cannot be loaded, because the table can go on in English. */
const loadBuiltIn = async (locale: string): Promise<Sentences | undefined> =>
  locale === 'en' ? ENGLISH : FILES[`${FOLDER}/${locale}.json`]?.().catch(() => undefined);

/** The translations for a locale, the closest first. In each language, the operator's own come before Ventuno's. */
export async function loadTranslations(locale: string, own: Translation[]): Promise<Translation[]> {
  const translations = fallbacksOf(locale).map(async (tag) => {
    const sentences = await loadBuiltIn(tag);
    const owned = own.filter((translation) => translation.locale === tag);
    return sentences ? [...owned, { locale: tag, sentences }] : owned;
  });
  return (await Promise.all(translations)).flat();
}

/** The API takes some tags that Intl does not. */
export const usableLocale = (locale: string): string =>
  Intl.NumberFormat.supportedLocalesOf(fallbacksOf(locale))[0] ?? 'en';
