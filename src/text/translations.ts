import de from './built-in/de.json';
import es from './built-in/es.json';
import it from './built-in/it.json';
import nb from './built-in/nb.json';
import { ENGLISH, type Sentences } from './english';
import type { LANGUAGE_NAMES } from './locales';

/** For the server. A page loads only the language that it shows. */
export const BUILT_IN_SENTENCES: Record<keyof typeof LANGUAGE_NAMES, Sentences> = {
  en: ENGLISH,
  de,
  es,
  it,
  nb,
};
