import { configure } from 'safe-stable-stringify';
import type { Hashes } from '../game/fairness';
import type { BookEntry } from './books';
import type { RoundRecord } from './record';

// Without `strict`, a number that JSON cannot hold would have the same hash as null.
const stringify = configure({ strict: true });

/** RFC 8785. A field that is `undefined` is left out; NaN, Infinity and a bigint throw. */
export const canonicalJson = (value: object): string => stringify(value);

/** RFC 6962 puts a zero byte before a leaf, so that no leaf can pass for a node. */
export const hashOfLeafText = (hashes: Hashes, text: string): Uint8Array =>
  hashes.sha256(`\0${text}`);

export const leafHashOf = (hashes: Hashes, leaf: RoundRecord | BookEntry): Uint8Array =>
  hashOfLeafText(hashes, canonicalJson(leaf));
