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
import type { StoredCheckpoint } from './checkpoint.entity';
import type { LogId } from './logs';
import { createSigningKey } from './signing-key';

/** Signs checkpoints and receipts with each operator's key, and recognises its own checkpoints. */
@Injectable()
export class SignerService {
  private readonly keys = new Map<string, { signer: SigningKey; key: VerifierKey; text: string }>();

  constructor(private readonly keyring: Keyring) {}

  sign({ operatorId, name }: LogId, head: TreeHead): SignedCheckpoint {
    const { signer, key } = this.getKey(operatorId);
    return signCheckpoint(
      nodeHashes,
      signer,
      { origin: originUnder(key.origin, name), ...head },
      key.origin,
    );
  }

  signReceipt(operatorId: string, text: string): string {
    const { signer, key } = this.getKey(operatorId);
    return signNote(signer, key, text);
  }

  /** Whether or not it is genuine: that is for the reader to check. Without a row, the log is empty. */
  asStored(
    log: LogId,
    row: Pick<StoredCheckpoint, 'size' | 'rootHash' | 'note'> | null,
  ): SignedCheckpoint {
    if (!row) return this.sign(log, { size: 0, root: Frontier.empty(nodeHashes).root() });
    const { size, rootHash, note } = row;
    return {
      size,
      rootHash: toBase64(fromHex(rootHash)),
      note,
      verifierKey: this.findKeyOfNote(log.operatorId, note).text,
    };
  }

  /** The tree that was signed, or null if the checkpoint is not this server's work, unchanged. */
  verify({ operatorId, name }: LogId, { size, rootHash, note }: SignedCheckpoint): TreeHead | null {
    const signed = verifyNote(verifyEd25519, this.findKeyOfNote(operatorId, note).key, note, name);
    return signed?.size === size && toBase64(signed.root) === rootHash ? signed : null;
  }

  verifierKey(operatorId: string, root?: Secret): string {
    return this.getKey(operatorId, root).text;
  }

  /** By default the one that signs. */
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

  /** While a key is being retired, a log's last note may be by either. */
  private findKeyOfNote(operatorId: string, note: string) {
    const root = this.keyring.signing.find(
      (each) => signaturesOf(this.getKey(operatorId, each).key, note).length > 0,
    );
    return this.getKey(operatorId, root);
  }
}
