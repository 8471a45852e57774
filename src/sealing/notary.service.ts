import { Injectable } from '@nestjs/common';
import { toBase64 } from '../evidence/bytes';
import {
  originOf,
  originUnder,
  signCheckpoint,
  type SignedCheckpoint,
  verifyNote,
} from '../evidence/checkpoint';
import { namedKey, type Signer, signNote, type VerifierKey, verifierKeyOf } from '../evidence/note';
import type { TreeHead } from '../evidence/proofs';
import { Frontier } from '../evidence/tree';
import { fromHex } from '../fairness/seeds';
import { verifyEd25519 } from '../platform/ed25519';
import { Keyring } from '../platform/keyring';
import { nodeHashes } from '../platform/node-hashes';
import { StoredCheckpoint } from './checkpoint.entity';
import type { LogId } from './logs';
import { ed25519Signer } from './signer';

/** Signs checkpoints and receipts with each operator's key, and recognises its own checkpoints. */
@Injectable()
export class NotaryService {
  private readonly keys = new Map<string, { signer: Signer; key: VerifierKey }>();

  constructor(private readonly keyring: Keyring) {}

  sign({ operatorId, name }: LogId, head: TreeHead): SignedCheckpoint {
    const { signer, key } = this.keyOf(operatorId);
    return signCheckpoint(
      nodeHashes,
      signer,
      { origin: originUnder(key.origin, name), ...head },
      key.origin,
    );
  }

  signReceipt(operatorId: string, text: string): string {
    const { signer, key } = this.keyOf(operatorId);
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
      verifierKey: this.verifierKey(log.operatorId),
    };
  }

  /** The tree that was signed, or null if the checkpoint is not this server's work, unchanged. */
  recognise(
    { operatorId, name }: LogId,
    { size, rootHash, note }: SignedCheckpoint,
  ): TreeHead | null {
    const signed = verifyNote(verifyEd25519, this.keyOf(operatorId).key, note, name);
    return signed?.size === size && toBase64(signed.root) === rootHash ? signed : null;
  }

  verifierKey(operatorId: string): string {
    const { origin, publicKey } = this.keyOf(operatorId).key;
    return verifierKeyOf(nodeHashes, origin, publicKey);
  }

  private keyOf(operatorId: string) {
    let known = this.keys.get(operatorId);
    if (!known) {
      const signer = ed25519Signer(this.keyring.bytes(`checkpoint/${operatorId}`));
      known = { signer, key: namedKey(nodeHashes, originOf(operatorId), signer.publicKey) };
      this.keys.set(operatorId, known);
    }
    return known;
  }
}
