import { Injectable } from '@nestjs/common';
import { found, invalidField } from '../infra/common';
import { Database, queued, type Reader, sql } from '../infra/db';
import { type Author, ChangesService, OperatorsService } from '../operators';
import {
  BUILT_IN_SENTENCES,
  differingSentences,
  ENGLISH,
  fallbacksOf,
  faultOfSentence,
  isBuiltIn,
  LANGUAGE_NAMES,
  type Sentences,
} from '../text';
import type { LanguageChange, LanguageList, LanguageView, Translation } from './language.dto';
import { OwnLanguage } from './language.entity';

const MAX_LANGUAGES = 100;
export const MAX_LANGUAGE_BYTES = 100_000;

/** The keys of an operator's own sentences, by language. */
type OwnKeys = Map<string, string[]>;

const builtInOf = (locale: string) => (isBuiltIn(locale) ? BUILT_IN_SENTENCES[locale] : {});

const filter = (sentences: Sentences, keep: (key: string, sentence: string) => boolean) =>
  Object.fromEntries(Object.entries(sentences).filter(([key, sentence]) => keep(key, sentence)));

async function readOwnKeys(from: Reader, operatorId: string): Promise<OwnKeys> {
  const rows = await from.rows(sql<{ locale: string; keys: string[] }>`
    SELECT locale, jsonb_path_query_array(sentences, '$.keyvalue().key') AS keys
    FROM languages WHERE operator_id = ${operatorId}`);
  return new Map(rows.map(({ locale, keys }) => [locale, keys]));
}

const readTranslations = (from: Reader, operatorId: string, locales: string[]) =>
  from.rows(sql<Translation>`
    SELECT locale, sentences FROM languages
    WHERE operator_id = ${operatorId} AND locale = ANY(${locales})`);

/** Leaves out what an upgrade has outdated, so that the operator can always send the result back. */
async function readSentences(from: Reader, operatorId: string, locale: string): Promise<Sentences> {
  const [own] = await readTranslations(from, operatorId, [locale]);
  return filter(own?.sentences ?? {}, (key, sentence) => !faultOfSentence(key, sentence));
}

function missingKeysOf(locale: string, own: OwnKeys): string[] {
  const tags = fallbacksOf(locale).filter((tag) => tag !== 'en' || /^en\b/.test(locale));
  const present = new Set(
    tags.flatMap((tag) => [...(own.get(tag) ?? []), ...Object.keys(builtInOf(tag))]),
  );
  return Object.keys(ENGLISH).filter((key) => !present.has(key));
}

const viewOf = (locale: string, sentences: Sentences, own: OwnKeys): LanguageView => ({
  locale,
  sentences,
  builtInSentences: builtInOf(locale),
  missingKeys: missingKeysOf(locale, own),
});

@Injectable()
export class LanguagesService {
  constructor(
    private readonly database: Database,
    private readonly operators: OperatorsService,
    private readonly changes: ChangesService,
  ) {}

  async list(operatorId: string): Promise<LanguageList> {
    const own = await readOwnKeys(this.database, operatorId);
    const locales = [...new Set([...Object.keys(LANGUAGE_NAMES), ...own.keys()])].sort();
    return {
      items: locales.map((locale) => ({
        locale,
        builtIn: isBuiltIn(locale),
        ownCount: own.get(locale)?.length ?? 0,
        missingCount: missingKeysOf(locale, own).length,
      })),
    };
  }

  async get(operatorId: string, locale: string): Promise<LanguageView> {
    const own = await readOwnKeys(this.database, operatorId);
    if (!isBuiltIn(locale)) found(own.get(locale), `language ${locale}`);
    return viewOf(locale, await readSentences(this.database, operatorId, locale), own);
  }

  /** The operator's own sentences for the locale and its fallbacks, the closest language first. */
  async listTranslations(operatorId: string, locale: string): Promise<Translation[]> {
    const tags = fallbacksOf(locale);
    const rows = await readTranslations(this.database, operatorId, tags);
    return tags.flatMap((tag) => rows.filter((row) => row.locale === tag));
  }

  save(author: Author, locale: string, sentences: Sentences, reason?: string) {
    return this.edit(author, locale, reason, () => sentences);
  }

  change(author: Author, locale: string, change: LanguageChange, reason?: string) {
    const { sentences = {}, removeSentences = [] } = change;
    const both = removeSentences.find((key) => key in sentences);
    if (both) throw invalidField('removeSentences', `must not name ${both}, which is also set`);
    return this.edit(author, locale, reason, (before) => ({
      ...filter(before, (key) => !removeSentences.includes(key)),
      ...sentences,
    }));
  }

  async delete(author: Author, locale: string, reason?: string): Promise<void> {
    await this.get(author.operatorId, locale);
    await this.save(author, locale, {}, reason);
  }

  private edit(
    author: Author,
    locale: string,
    reason: string | undefined,
    apply: (before: Sentences) => Sentences,
  ): Promise<LanguageView> {
    const { operatorId } = author;
    return this.database.transaction(queued(operatorId), async (tx) => {
      await this.operators.lock(tx, operatorId);
      const previous = await readSentences(tx, operatorId, locale);
      const sentences = apply(previous);
      if (Buffer.byteLength(JSON.stringify(sentences)) > MAX_LANGUAGE_BYTES)
        throw invalidField('sentences', `must come to at most ${MAX_LANGUAGE_BYTES} bytes in all`);

      const rows = tx.repository(OwnLanguage);
      await rows.delete({ operatorId, locale });
      if (Object.keys(sentences).length > 0) await rows.insert({ operatorId, locale, sentences });
      const own = await readOwnKeys(tx, operatorId);
      if (own.size > MAX_LANGUAGES)
        throw invalidField(
          'locale',
          `would be one more than the ${MAX_LANGUAGES} languages allowed`,
        );

      const before = differingSentences(previous, sentences);
      const after = differingSentences(sentences, previous);
      if (Object.keys({ ...before, ...after }).length > 0) {
        const details = { subjectId: locale, action: 'changed', reason, before, after } as const;
        await this.changes.record(tx, author, { subject: 'language', ...details });
      }
      return viewOf(locale, sentences, own);
    });
  }
}
