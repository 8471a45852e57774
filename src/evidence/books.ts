import type { Rules } from '../game/engine';
import type { Terms } from './record';
import {
  type Expectation,
  INSTANT,
  type Mismatch,
  mismatchesIn,
  OBJECT,
  oneOf,
  orNull,
  type Shape,
  TEXT,
  wholeFrom,
} from './shape';

/** What each kind of entry says, beside its `type` and its time. */
interface Says {
  /** `balance` and `inPlay` are the built-in wallet's, just after it. */
  transfer: {
    id: string;
    kind: 'deposit' | 'withdrawal';
    playerId: string;
    currency: string;
    amount: number;
    balance: number;
    inPlay: number;
  };
  table_version: {
    tableId: string;
    version: number;
    gameId: string;
    currency: string;
    rules: Rules;
    terms: Terms;
  };
  change: {
    id: string;
    subject: string;
    subjectId: string;
    action: string;
    keyId: string | null;
    reason: string | null;
    before: object | null;
    after: object | null;
  };
  /** One commitment in place of another. `playerId` is null at a shared table, and `from` is unsure if its row was `edited`. */
  seed_replaced: {
    tableId: string;
    playerId: string | null;
    from: string;
    to: string;
    edited: boolean;
  };
  /** The clock had stepped back, so the round's times understate how long its player was given. */
  clock_step: { roundId: string };
  software: { version: string; digest: string; rulesDigest: string; intact: boolean };
  /** Which wallet the rounds from this index on were played from. Play money is always built-in. */
  wallet_use: { fromIndex: number; outside: boolean };
  /** Only ever first: the books began with a database that had this many sealed rounds. */
  upgrade: { size: number };
  /** A mark: the entries before it and the round log up to here are all that had happened. */
  rounds: { size: number; rootHash: string };
}

export type EntryOf<Type extends keyof Says> = Says[Type] & {
  type: Type;
  at: string;
  beforeUpgrade?: true;
};

/** A leaf of the books: all that matters to an audit and is not a round. */
export type BookEntry = { [Type in keyof Says]: EntryOf<Type> }[keyof Says];

const COUNT = wholeFrom(0);
const FLAG = oneOf(true, false);

const SHAPES: { [Type in keyof Says]: Record<keyof Says[Type], Expectation> } = {
  transfer: {
    id: TEXT,
    kind: oneOf('deposit', 'withdrawal'),
    playerId: TEXT,
    currency: TEXT,
    amount: wholeFrom(1),
    balance: COUNT,
    inPlay: COUNT,
  },
  table_version: {
    tableId: TEXT,
    version: COUNT,
    gameId: TEXT,
    currency: TEXT,
    rules: OBJECT,
    terms: OBJECT,
  },
  change: {
    id: TEXT,
    subject: TEXT,
    subjectId: TEXT,
    action: TEXT,
    keyId: orNull(TEXT),
    reason: orNull(TEXT),
    before: orNull(OBJECT),
    after: orNull(OBJECT),
  },
  seed_replaced: { tableId: TEXT, playerId: orNull(TEXT), from: TEXT, to: TEXT, edited: FLAG },
  clock_step: { roundId: TEXT },
  software: { version: TEXT, digest: TEXT, rulesDigest: TEXT, intact: FLAG },
  wallet_use: { fromIndex: COUNT, outside: FLAG },
  upgrade: { size: COUNT },
  rounds: { size: COUNT, rootHash: TEXT },
};

const SHAPE_OF = new Map<unknown, Shape>(Object.entries(SHAPES));

/** A type from a later release need only have its time. */
export const mismatchesInEntry = (entry: BookEntry): Mismatch[] =>
  mismatchesIn(entry, { type: TEXT, at: INSTANT, ...SHAPE_OF.get(entry.type) });

export const signedAmountOf = ({ kind, amount }: Says['transfer']): number =>
  kind === 'deposit' ? amount : -amount;
