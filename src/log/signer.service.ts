import { Injectable } from '@nestjs/common';
import {
  Frontier,
  namedKey,
  originOf,
  originUnder,
  signaturesOf,
  signCheckpoint,
  type SignedCheckpoint,
  type SigningKey,
  signNote,
  toBase64,
  type TreeHead,
  type VerifierKey,
  verifierKeyOf,
  verifyNote,
} from '../evidence';
import { fromHex } from '../game/fairness';
import { Keyring, nodeHashes, type Secret, verifyEd25519 } from '../infra/crypto';
import type { SignedRow } from './checkpoints.repository';
import type { LogId } from './logs';
import { createSigningKey } from './signing-key';

/** Signs checkpoints and receipts with each operator's key, and recognises its own checkpoints. */
@Injectable()
export class SignerService {
  private readonly keys = new Map<string, { signer: SigningKey; key: VerifierKey; text: string }>();

  constructor(private readonly keyring: Keyring) {}

  sign({ operatorId, name }: LogId, head: TreeHead): SignedCheckpoint {
    const { signer, key } = this.getKey(operatorId);
    const origin = originUnder(key.origin, name);
    return signCheckpoint(nodeHashes, signer, { origin, ...head }, key.origin);
  }

  signReceipt(operatorId: string, text: string): string {
    const { signer, key } = this.getKey(operatorId);
    return signNote(signer, key, text);
  }

  /** Presents a stored checkpoint without checking it, which is the reader's job. Without a row, the log is empty. */
  asStored(log: LogId, row: SignedRow | null): SignedCheckpoint {
    if (!row) return this.sign(log, { size: 0, root: Frontier.empty(nodeHashes).root() });
    const { size, rootHash, note } = row;
    const verifierKey = this.findKeyOfNote(log.operatorId, note).text;
    return { size, rootHash: toBase64(fromHex(rootHash)), note, verifierKey };
  }

  /** The tree that was signed, or null if the checkpoint is forged or edited. */
  verify({ operatorId, name }: LogId, { size, rootHash, note }: SignedCheckpoint): TreeHead | null {
    const signed = verifyNote(verifyEd25519, this.findKeyOfNote(operatorId, note).key, note, name);
    return signed?.size === size && toBase64(signed.root) === rootHash ? signed : null;
  }

  verifierKey(operatorId: string, root?: Secret): string {
    return this.getKey(operatorId, root).text;
  }

  /** Without a `root`, this gives the current key. */
  private getKey(operatorId: string, root = this.keyring.signing[0]) {
    const name = `${root.fingerprint} ${operatorId}`;
    let known = this.keys.get(name);
    if (!known) {
      const signer = createSigningKey(root.bytes(`checkpoint/${operatorId}`));
      const key = namedKey(nodeHashes, originOf(operatorId), signer.publicKey);
      known = { signer, key, text: verifierKeyOf(nodeHashes, key.origin, key.publicKey) };
      this.keys.set(name, known);
    }
    return known;
  }

  /** While a key is being retired, a log's last note may be signed by the old key or the new key. */
  private findKeyOfNote(operatorId: string, note: string) {
    const root = this.keyring.signing.find(
      (each) => signaturesOf(this.getKey(operatorId, each).key, note).length > 0,
    );
    return this.getKey(operatorId, root);
  }
}
