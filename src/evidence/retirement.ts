import type { BookEntry } from './books';
import type { LogName } from './checkpoint';
import { mismatchesIn, TEXT, wholeFrom } from './shape';

export const KEY_REPLACED = 'signing_key_replaced';

/** The sizes of both logs up to which a retired key is good. */
export type Reach = Record<LogName, number>;

/** The `after` of the change that replaces a signing key. */
export interface Retirement extends Reach {
  retiredKey: string;
  verifierKey: string;
}

export type Retired = Retirement & { at: string };

const SHAPE = { retiredKey: TEXT, verifierKey: TEXT, rounds: wholeFrom(0), books: wholeFrom(0) };

export const retirementIn = (entry: BookEntry): Retired | null =>
  entry.type === 'change' &&
  entry.action === KEY_REPLACED &&
  mismatchesIn({ ...entry.after }, SHAPE).length === 0
    ? { ...(entry.after as Retirement), at: entry.at }
    : null;

/** Writes a retired key in the form that `--key` takes. */
export const retiredKeyText = ({ retiredKey, rounds, books }: Retirement): string =>
  `${retiredKey}@${rounds},${books}`;
