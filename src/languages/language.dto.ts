import { ApiSchema } from '@nestjs/swagger';
import { isObject, shortened } from '../game/engine';
import { refusalOf } from '../infra/common';
import { In, MAX_FAULTS, optional, Out } from '../infra/http';
import { type Among, flag, type Kind, list, object, small, text } from '../infra/validation';
import { locale } from '../sessions';
import { canonicalLocale, ENGLISH, faultOfSentence, type Sentences } from '../text';

const MAX_KEYS = 2000;

export const languageTag: Kind = {
  ...locale,
  schema: { ...locale.schema, example: 'de' },
  holds: (value) => locale.holds(value) && canonicalLocale(value as string) !== null,
  normalize: canonicalLocale,
};

function refuseFaults(field: string, entries: [key: string, fault: string | null][]): void {
  const faults = entries.flatMap(([key, fault]) => {
    const name = `${field}.${shortened(key)}`;
    return fault ? { field: name, message: `${name} ${fault}` } : [];
  });
  if (faults.length > 0) throw refusalOf('invalid_request', faults.slice(0, MAX_FAULTS));
}

const sentences: Kind = {
  schema: {
    type: 'object',
    additionalProperties: { type: 'string' },
    example: { youWon: 'Du gewinnst {amount}' },
  },
  expected: `an object from at most ${MAX_KEYS} keys to sentences`,
  holds: (value) => isObject(value) && Object.keys(value).length <= MAX_KEYS,
  normalize(given: Record<string, unknown>, { field }: Among) {
    refuseFaults(
      field,
      Object.entries(given).map(([key, sentence]) => [key, faultOfSentence(key, sentence)]),
    );
    return given;
  },
};

const key = text('yourTurn');

const knownKeys: Kind = {
  ...list(key, { minItems: 0, maxItems: MAX_KEYS }),
  normalize(given: string[], { field }: Among) {
    refuseFaults(
      field,
      given.map((each) => [each, Object.hasOwn(ENGLISH, each) ? null : 'is not a known key']),
    );
    return given;
  },
};

export class NewLanguage {
  @In(sentences, 'All of the operator’s own sentences in this language, in ICU MessageFormat.')
  sentences!: Sentences;
}

export class LanguageChange {
  @In(
    sentences,
    'The sentences to set, in ICU MessageFormat. The others stay as they are.',
    optional,
  )
  sentences?: Sentences;

  @In(knownKeys, 'The keys whose own sentences are removed.', optional)
  removeSentences?: string[];
}

export class Translation {
  @Out(languageTag, 'The language’s tag.') locale!: string;
  @Out(sentences, 'The operator’s own sentences, by key.') sentences!: Sentences;
}

@ApiSchema({ name: 'Language' })
export class LanguageView extends Translation {
  @Out(sentences, 'Ventuno’s sentences, by key. It is empty if the language is not built in.')
  builtInSentences!: Sentences;

  @Out(list(key), 'The keys that fall back to English.') missingKeys!: string[];
}

export class ListedLanguage {
  @Out(languageTag, 'The language’s tag.') locale!: string;
  @Out(flag, 'Whether Ventuno has its own sentences in this language.') builtIn!: boolean;
  @Out(small(2), 'How many sentences the operator has set.') ownCount!: number;
  @Out(small(0), 'How many sentences fall back to English.') missingCount!: number;
}

export class LanguageList {
  @Out(list(object(ListedLanguage)), 'Every language, by tag.') items!: ListedLanguage[];
}
