import en from './built-in/en.json';

/** Sentences in ICU MessageFormat, by key. */
export type Sentences = Record<string, string>;

/** The source of every translation. It decides which keys exist, and which arguments each has. */
export const ENGLISH: Readonly<Sentences> = en;

/** The sentences that `others` lacks, or has in other words. */
export const differingSentences = (sentences: Sentences, others: Sentences): Sentences =>
  Object.fromEntries(Object.entries(sentences).filter(([key, text]) => others[key] !== text));
