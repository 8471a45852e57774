import { Injectable } from '@nestjs/common';
import { toBase64 } from '../../evidence/bytes';
import {
  originOf,
  parseVerifierKey,
  signCheckpoint,
  type SignedCheckpoint,
  type Signer,
  verifierKeyOf,
  verifyNote,
} from '../../evidence/checkpoint';
import type { TreeHead } from '../../evidence/proofs';
import { Frontier } from '../../evidence/tree';
import { fromHex } from '../../fairness/seeds';
import { ed25519Signer, verifyEd25519 } from '../../platform/ed25519';
import { Keyring } from '../../platform/keyring';
import { nodeHashes } from '../../platform/node-hashes';
import type { CheckpointRow } from './checkpoint.entity';

/** Signs checkpoints, and recognises its own. Each operator's log has its own key. */
@Injectable()
export class NotaryService {
  private readonly signers = new Map<string, Signer>();

  constructor(private readonly keyring: Keyring) {}

  sign(operatorId: string, head: TreeHead): SignedCheckpoint {
    return signCheckpoint(nodeHashes, this.signerOf(operatorId), {
      origin: originOf(operatorId),
      ...head,
    });
  }

  /** Whether or not it is genuine: that is for the reader to check. Without a row, the log is empty. */
  asStored(
    operatorId: string,
    row: Pick<CheckpointRow, 'size' | 'rootHash' | 'note'> | null,
  ): SignedCheckpoint {
    if (!row) return this.sign(operatorId, { size: 0, root: Frontier.empty(nodeHashes).root() });
    const { size, rootHash, note } = row;
    return {
      size,
      rootHash: toBase64(fromHex(rootHash)),
      note,
      verifierKey: this.verifierKey(operatorId),
    };
  }

  /** The tree that was signed, or null if the checkpoint is not this server's work, unchanged. */
  recognise(operatorId: string, { size, rootHash, note }: SignedCheckpoint): TreeHead | null {
    const key = parseVerifierKey(nodeHashes, this.verifierKey(operatorId));
    const signed = key && verifyNote(verifyEd25519, key, note);
    return signed?.size === size && toBase64(signed.root) === rootHash ? signed : null;
  }

  private verifierKey(operatorId: string): string {
    return verifierKeyOf(nodeHashes, originOf(operatorId), this.signerOf(operatorId).publicKey);
  }

  private signerOf(operatorId: string): Signer {
    const signer =
      this.signers.get(operatorId) ?? ed25519Signer(this.keyring.bytes(`checkpoint/${operatorId}`));
    this.signers.set(operatorId, signer);
    return signer;
  }
}
