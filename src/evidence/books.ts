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

/** The fields of each kind of entry, beside its `type` and its time. */
interface EntryFields {
  /** `balance` and `inPlay` are those of the built-in wallet, just after the transfer. */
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
  /** `playerId` is null at a shared table. If the row was `edited`, the old commitment `from` cannot be trusted. */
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
  /** This can only be the first entry. The database had `size` sealed rounds when its books began. */
  upgrade: { size: number };
  /** A mark. At its time, nothing had happened but the entries before it and the first `size` rounds. */
  rounds: { size: number; rootHash: string };
}

export type EntryOf<Type extends keyof EntryFields> = EntryFields[Type] & {
  type: Type;
  at: string;
  beforeUpgrade?: true;
};

/** A leaf of the books: all that matters to an audit and is not a round. */
export type BookEntry = { [Type in keyof EntryFields]: EntryOf<Type> }[keyof EntryFields];

const COUNT = wholeFrom(0);
const FLAG = oneOf(true, false);

const SHAPES: { [Type in keyof EntryFields]: Record<keyof EntryFields[Type], Expectation> } = {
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

/** An entry whose type is from a later release needs only its time. */
export const mismatchesInEntry = (entry: BookEntry): Mismatch[] =>
  mismatchesIn(entry, { type: TEXT, at: INSTANT, ...SHAPE_OF.get(entry.type) });

export const signedAmountOf = ({ kind, amount }: EntryFields['transfer']): number =>
  kind === 'deposit' ? amount : -amount;
