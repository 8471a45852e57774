import type { Hashes } from '../game/fairness';
import {
  COSIGNATURE,
  namedKey,
  parseVerifierKey,
  signaturesOf,
  textOfNote,
  utf8,
  type VerifierKey,
  type VerifySignature,
} from './note';

// C2SP tlog-cosignature, in its Ed25519 form.

export interface Cosignature {
  /** The signature line of the note, with its newline. */
  line: string;
  /** Seconds since 1970, by the witness's clock. */
  time: number;
}

const TIME_BYTES = 8;

export const WITNESS_KEY_FORM =
  "a witness's Ed25519 verifier key, such as witness.example/w1+1a2b3c4d+BAb…";

/** A key of the plain Ed25519 type is accepted too, because some witnesses publish their key with that type. */
export function parseWitnessKey(hashes: Hashes, text: string): VerifierKey | null {
  const key = parseVerifierKey(hashes, text, COSIGNATURE) ?? parseVerifierKey(hashes, text);
  return key && namedKey(hashes, key.origin, key.publicKey, COSIGNATURE);
}

/** The witness's latest valid cosignature on a checkpoint's note. */
export function cosignatureOn(
  verify: VerifySignature,
  witness: VerifierKey,
  note: string,
): Cosignature | undefined {
  const text = textOfNote(note);
  if (text === null) return undefined;
  const valid = signaturesOf(witness, note.slice(text.length)).flatMap(({ line, bytes }) => {
    const time = bytes.subarray(0, TIME_BYTES).reduce((sum, byte) => sum * 256 + byte, 0);
    const message = utf8.encode(`cosignature/v1\ntime ${time}\n${text}`);
    return time > 0 && verify(witness.publicKey, message, bytes.subarray(TIME_BYTES))
      ? { line, time }
      : [];
  });
  return valid.sort((a, b) => b.time - a.time)[0];
}
