import { useId, useMemo } from 'preact/hooks';
import { argumentsOf, ENGLISH, faultOfSentence, missingPluralForms } from '../../../text';
import { formatSentence } from '../../text/words';

const COUNTS = [1, 2, 5];

/** The sentence as a player would read it. An argument of text is shown by its name. */
function samplesOf(locale: string, key: string, sentence: string): string[] {
  const known = [...argumentsOf(ENGLISH[key] as string)];
  if (known.length === 0) return [];
  const samples = COUNTS.map((count) => {
    const values = known.map(
      ([name, type]) => [name, type === 'number' ? count : `[${name}]`] as const,
    );
    return formatSentence(
      [{ locale, sentences: { [key]: sentence } }],
      key,
      Object.fromEntries(values),
    );
  });
  return [...new Set(samples)];
}

function Notes({ locale, name, sentence }: { locale: string; name: string; sentence: string }) {
  const fault = faultOfSentence(name, sentence);
  if (fault)
    return (
      <p class="refusal">
        {name} {fault}.
      </p>
    );
  const forms = missingPluralForms(locale, sentence);
  return (
    <>
      {samplesOf(locale, name, sentence).map((sample) => (
        <p key={sample} class="muted" dir="auto">
          {sample}
        </p>
      ))}
      {forms.length > 0 && <p>This language also has these plural forms: {forms.join(', ')}.</p>}
    </>
  );
}

interface FieldProps {
  locale: string;
  name: string;
  /** The operator's own sentence. */
  sentence?: string;
  fallback?: string;
  onChange: (sentence: string) => void;
}

export function SentenceField({ locale, name, sentence, fallback, onChange }: FieldProps) {
  const id = useId();
  // A page has hundreds of these fields, and a key press changes only one.
  const notes = useMemo(
    () => sentence && <Notes locale={locale} name={name} sentence={sentence} />,
    [sentence],
  );
  return (
    <div class="sentence">
      <label class="field">
        <span>
          <code>{name}</code> {ENGLISH[name]}
        </span>
        <textarea
          rows={1}
          lang={locale}
          dir="auto"
          aria-label={name}
          aria-describedby={id}
          placeholder={fallback}
          value={sentence ?? ''}
          onInput={({ currentTarget }) => onChange(currentTarget.value)}
        />
      </label>
      <div id={id}>{notes}</div>
    </div>
  );
}
