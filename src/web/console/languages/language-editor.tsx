import { useMemo, useState } from 'preact/hooks';
import { differingSentences, ENGLISH, faultOfSentence, type Sentences } from '../../../text';
import { useTask } from '../../common/loading';
import { type Translation, wordsOf } from '../../text/words';
import { api, hasScope } from '../access';
import { Action } from '../action';
import { pluralize } from '../format';
import { Panel } from '../parts';
import { TablePreview } from '../preview/table-preview';
import { SentenceField } from './sentence-field';
import { readSentences } from './sentence-file';
import { SaveSentences } from './save-sentences';
import './languages.css';

function Upload({ onRead }: { onRead: (sentences: Sentences) => void }) {
  const { data: size, error, start } = useTask<number>();
  const upload = (input: HTMLInputElement) => {
    const [file] = input.files ?? [];
    if (!file) return;
    start(async () => {
      // Without the reset, the same file could not be chosen again once it is mended.
      const sentences = await readSentences(file).finally(() => (input.value = ''));
      onRead(sentences);
      return Object.keys(sentences).length;
    });
  };
  return (
    <>
      <label class="field">
        <span>Upload a file, in place of all of your sentences</span>
        <input
          type="file"
          accept=".json,.txt"
          onChange={({ currentTarget }) => upload(currentTarget)}
        />
      </label>
      {error instanceof Error && (
        <p class="refusal lines" role="alert">
          {`The file was not taken.\n${error.message}`}
        </p>
      )}
      {size && <p role="status">The file has {pluralize(size, 'sentence')}.</p>}
    </>
  );
}

interface EditorProps {
  locale: string;
  saved: Sentences;
  /** What a player sees for a key that the operator has not set in this language. */
  fallbacks: Translation[];
}

export function LanguageEditor({ locale, saved, fallbacks }: EditorProps) {
  const [draft, setDraft] = useState(saved);
  const [shown, setShown] = useState(Object.keys(ENGLISH));
  const words = useMemo(() => wordsOf([{ locale, sentences: draft }, ...fallbacks]), [draft]);

  const fallbackOf = (key: string) =>
    fallbacks.find(({ sentences }) => key in sentences)?.sentences[key];
  const sentences = differingSentences(draft, saved);
  const removeSentences = Object.keys(saved).filter((key) => !(key in draft));
  const edits = Object.keys(sentences).length + removeSentences.length;
  const broken = Object.keys(sentences).filter((key) => faultOfSentence(key, sentences[key]));

  const edit = (key: string, sentence: string) =>
    setDraft(({ [key]: old, ...others }) => (sentence ? { ...others, [key]: sentence } : others));
  // The list changes only with the search, so that a field does not vanish while it is edited.
  const search = (text: string) =>
    setShown(
      Object.keys(ENGLISH).filter((key) =>
        [key, ENGLISH[key], draft[key] ?? fallbackOf(key)].some((each) =>
          each?.toLowerCase().includes(text.trim().toLowerCase()),
        ),
      ),
    );
  const wholeLanguage = () =>
    Object.fromEntries(
      Object.entries(ENGLISH).map(([key, source]) => [
        key,
        draft[key] ?? fallbackOf(key) ?? source,
      ]),
    );

  return (
    <div class="with-preview">
      <div class="stack">
        <Panel title="As a file">
          <div class="row">
            <SaveSentences locale="en" sentences={() => ENGLISH}>
              English source
            </SaveSentences>
            <SaveSentences locale={locale} sentences={wholeLanguage}>
              This language
            </SaveSentences>
          </div>
          {hasScope('tables') && <Upload onRead={setDraft} />}
        </Panel>
        <Panel title="Sentences">
          <label class="field">
            <span>Search the keys and sentences</span>
            <input
              type="text"
              autocomplete="off"
              onInput={({ currentTarget }) => search(currentTarget.value)}
            />
          </label>
          <div class="sentence-list stack">
            {shown.map((key) => (
              <SentenceField
                key={key}
                locale={locale}
                name={key}
                sentence={draft[key]}
                fallback={fallbackOf(key)}
                onChange={(sentence) => edit(key, sentence)}
              />
            ))}
            {shown.length === 0 && <p class="muted">No sentence matches.</p>}
          </div>
          {broken.length > 0 && <p class="refusal">Before you save, mend {broken.join(', ')}.</p>}
          {broken.length === 0 && edits > 0 && (
            <Action
              scope="tables"
              keepsPage
              label={`Save ${pluralize(edits, 'change')}`}
              send={(reason) =>
                api.PATCH('/languages/{locale}', {
                  params: { path: { locale }, query: { reason } },
                  body: { sentences, removeSentences },
                })
              }
              done={() => `The language ${locale} is saved.`}
            >
              <p>
                This sets {pluralize(Object.keys(sentences).length, 'sentence')}, and removes{' '}
                {removeSentences.length}. Players see the change when they next open the table.
              </p>
            </Action>
          )}
        </Panel>
      </div>
      <TablePreview words={words} locale={locale} />
    </div>
  );
}
