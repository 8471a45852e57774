import en from './built-in/en.json';

/** Sentences in ICU MessageFormat, by key. */
export type Sentences = Record<string, string>;

/** The source of every translation. It decides which keys exist, and which arguments each has. */
export const ENGLISH: Readonly<Sentences> = en;
