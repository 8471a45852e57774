import { canonicalLocale, ENGLISH, fallbacksOf, LANGUAGE_TAG } from '../../../text';
import type { Schemas } from '../../api/types';
import { useLoaded } from '../../common/loading';
import { loadTranslations } from '../../text/languages';
import { api, hasScope, read } from '../access';
import { Action } from '../action';
import { count } from '../format';
import { type Column, Grid } from '../grid';
import { Banner, Panel, Progress } from '../parts';
import { linkTo, navigate, route } from '../route';
import { LanguageEditor } from './language-editor';
import { SaveSentences } from './save-sentences';

type Listed = Schemas['ListedLanguage'];

const NAMES = new Intl.DisplayNames('en', { type: 'language', languageDisplay: 'standard' });

const DeleteLanguage = ({ locale, builtIn }: Listed) => (
  <Action
    scope="tables"
    label={builtIn ? 'Reset' : 'Delete'}
    send={(reason) =>
      api.DELETE('/languages/{locale}', { params: { path: { locale }, query: { reason } } })
    }
    done={() => `Your sentences in ${locale} are deleted.`}
  >
    <p>All of your sentences in {NAMES.of(locale)} are deleted. Players get the fallbacks.</p>
  </Action>
);

const COLUMNS: Column<Listed>[] = [
  [
    'Language',
    ({ locale }) => <a href={linkTo('languages', { locale })}>{NAMES.of(locale)}</a>,
    'text',
  ],
  ['Tag', ({ locale }) => <code>{locale}</code>],
  [
    'Built in',
    ({ builtIn, locale }) => (builtIn ? (locale === 'en' ? 'Yes' : 'Yes, machine-made') : 'No'),
  ],
  ['Your sentences', ({ ownCount }) => count(ownCount), 'number'],
  ['Left in English', ({ missingCount }) => count(missingCount), 'number'],
  ['', (language) => language.ownCount > 0 && <DeleteLanguage {...language} />],
];

const NewLanguage = () => (
  <form
    class="filters"
    onSubmit={(event) => {
      event.preventDefault();
      const typed = new FormData(event.currentTarget).get('locale') as string;
      navigate('languages', { locale: typed.trim().replaceAll('_', '-') });
    }}
  >
    <label class="field">
      <span>Tag of a new language, such as fr or de-AT</span>
      <input name="locale" type="text" required autocomplete="off" />
    </label>
    <button class="button">Add</button>
    <SaveSentences locale="en" sentences={() => ENGLISH}>
      English source
    </SaveSentences>
  </form>
);

function LanguageList() {
  const list = useLoaded(() => read(api.GET('/languages')));
  return (
    <>
      <h1>Languages</h1>
      {hasScope('tables') && <NewLanguage />}
      <Panel title="The table’s languages">
        <Progress of={list} />
        {list.data && <Grid rows={list.data.items} columns={COLUMNS} />}
      </Panel>
    </>
  );
}

async function loadLanguage(locale: string) {
  const { items } = await read(api.GET('/languages'));
  const own = await Promise.all(
    items
      .filter((item) => item.ownCount > 0 && fallbacksOf(locale).includes(item.locale))
      .map((item) =>
        read(api.GET('/languages/{locale}', { params: { path: { locale: item.locale } } })),
      ),
  );
  const saved = own.find((language) => language.locale === locale);
  const others = own.filter((language) => language !== saved);
  return { saved: saved?.sentences ?? {}, fallbacks: await loadTranslations(locale, others) };
}

function OneLanguage({ locale }: { locale: string }) {
  const language = useLoaded(() => loadLanguage(locale));
  return (
    <>
      <h1>
        {NAMES.of(locale)} <code>{locale}</code>
      </h1>
      <Progress of={language} />
      {language.data && <LanguageEditor locale={locale} {...language.data} />}
    </>
  );
}

export function Languages() {
  const typed = route.value.query.locale;
  const locale = typed && LANGUAGE_TAG.test(typed) && canonicalLocale(typed);
  if (locale) return <OneLanguage locale={locale} />;
  return (
    <>
      {typed && (
        <Banner tone="warning" title={`${typed} is not a language tag`}>
          Type a tag such as fr or de-AT.
        </Banner>
      )}
      <LanguageList />
    </>
  );
}
