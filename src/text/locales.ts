/** The built-in languages, each with its own name for itself. */
export const LANGUAGE_NAMES = {
  en: 'English',
  de: 'Deutsch',
  es: 'Español',
  it: 'Italiano',
  nb: 'Norsk bokmål',
};

export const isBuiltIn = (locale: string): locale is keyof typeof LANGUAGE_NAMES =>
  Object.hasOwn(LANGUAGE_NAMES, locale);

export const LANGUAGE_TAG = /^[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8}){0,3}$/;

const NORWEGIAN = ['no', 'nn'];
const RIGHT_TO_LEFT = ['Adlm', 'Arab', 'Hebr', 'Nkoo', 'Rohg', 'Syrc', 'Thaa'];

/** Gives `de-AT` for `DE-at`, and null for a tag that Intl does not take, or rewrites to a form that is no `LANGUAGE_TAG`. */
export function canonicalLocale(tag: string): string | null {
  try {
    const { baseName } = new Intl.Locale(tag);
    return LANGUAGE_TAG.test(baseName) ? baseName : null;
  } catch {
    return null;
  }
}

/**
 * The languages in which a sentence is looked for, in order. `de-AT` gives `de-AT`, `de-Latn`, `de` and `en`.
 * The script is there so that `zh-TW` finds `zh-Hant`.
 */
export function fallbacksOf(locale: string): string[] {
  const parts = locale.split('-');
  const tags = parts.flatMap(
    (_, dropped) => canonicalLocale(parts.slice(0, parts.length - dropped).join('-')) ?? [],
  );
  const [first = 'en'] = tags;
  const language = tags.pop() ?? 'en';
  const { script } = new Intl.Locale(first).maximize();
  if (script) tags.push(`${language.split('-')[0]}-${script}`);
  return [...new Set([...tags, language, ...(NORWEGIAN.includes(language) ? ['nb'] : []), 'en'])];
}

/** Not every browser has `Intl.Locale.getTextInfo`. */
export const directionOf = (locale: string): 'ltr' | 'rtl' =>
  RIGHT_TO_LEFT.includes(new Intl.Locale(locale).maximize().script ?? '') ? 'rtl' : 'ltr';
