import {
  parseVerifierKey,
  parseWitnessKey,
  type Reach,
  show,
  signaturesOf,
  type SignedCheckpoint,
  toBase64,
  type VerifierKey,
  WITNESS_KEY_FORM,
} from '../evidence';
import { UsageError } from '../infra/common';
import { nodeHashes } from '../infra/crypto';
import type { KeptCheckpoint } from './input/kept-checkpoint';
import type { WitnessPolicy } from './log/cosignatures';

export interface TrustOptions {
  key?: string[];
  witness?: string[];
  quorum?: number;
  maxAge?: number;
}

/** What the auditor had, and demanded, before the export came. */
export interface Trust {
  keys?: TrustedKey[];
  since?: KeptCheckpoint;
  witnesses?: WitnessPolicy;
  /** A partial export fails. */
  whole?: boolean;
}

export interface TrustedKey extends VerifierKey {
  text: string;
  isRetired: boolean;
  /** The sizes up to which a retired key is good, if the auditor gave them. */
  reach?: Reach;
}

const WITH_REACH = /^(.*)@(\d{1,15}),(\d{1,15})$/;

/** The last `--key` is the current key, and earlier keys count as retired. The log cannot say so, because a thief could sign that too. */
export function keysFrom(texts: string[]): TrustedKey[] {
  const given = [...new Set(texts.map((text) => text.trim()))];
  const keys = given.map((whole, place) => {
    const [, text = whole, rounds, books] = WITH_REACH.exec(whole) ?? [];
    const key = parseVerifierKey(nodeHashes, text);
    if (!key) {
      throw new UsageError(
        '--key is not a verifier key: it takes the whole verifierKey of GET /audit/checkpoint, ' +
          'which looks like ventuno/acme+1a2b3c4d+AbC…',
      );
    }
    const reach = rounds ? { rounds: Number(rounds), books: Number(books) } : undefined;
    const hasSuccessor = given.slice(place + 1).some((later) => !WITH_REACH.test(later));
    return { ...key, text, isRetired: reach !== undefined || hasSuccessor, reach };
  });
  if (new Set(keys.map(({ origin }) => origin)).size > 1)
    throw new UsageError('--key names more than one operator');
  return keys;
}

/** Gives the key that the note names, or else the newest key. This checks no signature. */
export const keyNamedIn = (keys: TrustedKey[], note: unknown): TrustedKey | undefined => {
  const newestFirst = keys.toReversed().sort((a, b) => Number(a.isRetired) - Number(b.isRetired));
  return newestFirst.find((key) => signaturesOf(key, String(note)).length > 0) ?? newestFirst[0];
};

/** The export's own key is used when the auditor gives none. */
export const ownKeyOf = ({ verifierKey: text }: SignedCheckpoint): TrustedKey[] => {
  const key = parseVerifierKey(nodeHashes, text);
  return key ? [{ ...key, text, isRetired: false }] : [];
};

export function witnessesFrom(options: TrustOptions): WitnessPolicy | undefined {
  const { witness = [], quorum, maxAge } = options;
  if (witness.length === 0 && (quorum !== undefined || maxAge !== undefined)) {
    throw new UsageError('--quorum and --max-age need at least one --witness');
  }
  // Keys are compared by their bytes, so that a witness with two names counts only once.
  const keys = new Map(
    witness.map((text) => {
      const key = parseWitnessKey(nodeHashes, text.trim());
      if (!key) throw new UsageError(`--witness ${show(text)} is not ${WITNESS_KEY_FORM}`);
      return [toBase64(key.publicKey), key];
    }),
  );
  if (quorum !== undefined && quorum > keys.size) {
    throw new UsageError(`--quorum is ${quorum}, and --witness names only ${keys.size}`);
  }
  return keys.size > 0
    ? { keys: [...keys.values()], quorum: quorum ?? keys.size, maxAgeSeconds: maxAge }
    : undefined;
}
