import '../common/base.css';
import { render } from 'preact';
import { codeOf } from '#client';
import { directionOf } from '../../text';
import { createApi, unwrap } from '../api/client';
import type { RoundDocument } from '../api/types';
import { loadTranslations } from '../text/languages';
import { type Translation, type Words, wordsOf } from '../text/words';
import { DocumentPage } from './document-page';
import './round.css';

const linkedLocale = new URLSearchParams(location.search).get('locale') ?? undefined;

/** Loads a language, and makes it the language of the whole page. */
async function setLanguage(locale: string, own: Translation[] = []): Promise<Words> {
  const translations = await loadTranslations(locale, own);
  const language = translations[0]?.locale ?? 'en';
  const words = wordsOf(translations);
  Object.assign(document.documentElement, { lang: language, dir: directionOf(language) });
  document.title = words.document.title;
  return words;
}

function describeError(words: Words, error: unknown): string {
  const code = codeOf(error);
  if (code === 'link_expired') return words.refusals.link_expired;
  const isInvalid = ['invalid_request', 'not_found', 'round_in_progress'].includes(code);
  return isInvalid ? words.document.invalid : words.refusals.other;
}

/** The token is in the fragment, which a browser sends to no server and puts in no Referer. */
async function showDocument(): Promise<void> {
  const body = { token: location.hash.slice(1), locale: linkedLocale };
  const request = createApi(() => null).POST('/round-document', { body });
  const loaded = (await unwrap(request)) as RoundDocument;
  const words = await setLanguage(loaded.locale, loaded.translations);
  render(<DocumentPage {...loaded} words={words} />, document.body);
}

async function showRefusal(error: unknown): Promise<void> {
  const words = await setLanguage(linkedLocale ?? navigator.language);
  render(
    <main class="document stack">
      <h1>{words.document.title}</h1>
      <p class="verdict bad" role="alert">
        {describeError(words, error)}
      </p>
    </main>,
    document.body,
  );
}

// Another link differs only in its fragment, and does not reload the page by itself.
addEventListener('hashchange', () => location.reload());
void showDocument().catch(showRefusal);
