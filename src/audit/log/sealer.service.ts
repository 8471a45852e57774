import { Injectable } from '@nestjs/common';
import { sameBytes } from '../../evidence/bytes';
import type { TreeHead } from '../../evidence/proofs';
import { Frontier, frontierNodes } from '../../evidence/tree';
import { toHex } from '../../fairness/seeds';
import { Background } from '../../platform/background';
import { Database, type Reader } from '../../platform/database/database';
import { UnreadableValue } from '../../platform/database/faults';
import { inHalves } from '../../platform/database/halves';
import { Keyring } from '../../platform/keyring';
import { Log } from '../../platform/log';
import { nodeHashes } from '../../platform/node-hashes';
import { LEAF_MAC } from '../../rounds/stored/queued-leaf.entity';
import { NotaryService } from './notary.service';
import {
  type Backlog,
  backlogsOf,
  extendLogs,
  type Extension,
  haltLog,
  lockLogs,
  OPERATORS_WAITING,
  setAside,
  type Waiting,
} from './sealer.repository';
import { nodesOfLogs } from './stored-tree';

const LOGS_AT_ONCE = 100;
const LEAVES_AT_ONCE = 2000;

/**
 * Gives ended rounds their places in the log and signs it. It signs nothing that it cannot vouch for.
 * Many operators' logs share one transaction, so the round trips do not grow with their number.
 */
@Injectable()
export class SealerService {
  /** The largest size that this server has signed, by which it notices a log cut back to an older checkpoint. */
  private readonly signedSizes = new Map<string, number>();
  private readonly heldUp = new Set<string>();

  constructor(
    private readonly database: Database,
    private readonly keyring: Keyring,
    private readonly notary: NotaryService,
    private readonly log: Log,
    background: Background,
  ) {
    background.every(250, 'sealing', () => this.sealWaiting());
  }

  async sealWaiting(): Promise<boolean> {
    const waiting = (await this.database.byKey(OPERATORS_WAITING)).map(({ id }) => id);
    const leavesEach = Math.ceil(LEAVES_AT_ONCE / Math.min(waiting.length, LOGS_AT_ONCE));
    let more = false;
    while (waiting.length > 0) {
      const extensions = await inHalves(
        waiting.splice(0, LOGS_AT_ONCE),
        (ids) => this.database.tryTransaction((tx) => this.seal(tx, ids, leavesEach)),
        (id, error) => this.failed(id, error),
      );
      for (const { checkpoint, leaves } of extensions) {
        this.signedSizes.set(checkpoint.operatorId, checkpoint.size);
        this.heldUp.delete(checkpoint.operatorId);
        more ||= leaves.length === leavesEach;
      }
    }
    return more;
  }

  private async seal(tx: Reader, operatorIds: string[], leavesEach: number): Promise<Extension[]> {
    const mine = (await tx.rows(lockLogs(operatorIds))).map(({ id }) => id);
    if (mine.length === 0) return [];
    const signed: (Backlog & { head: TreeHead })[] = [];
    for (const backlog of await tx.rows(backlogsOf(mine, leavesEach))) {
      const head = this.trustedHead(backlog);
      if (typeof head === 'string') await this.halt(tx, backlog.operatorId, head);
      else signed.push({ ...backlog, head });
    }

    const nodesOf = await nodesOfLogs(
      tx,
      signed.map(({ operatorId, head }) => ({ operatorId, addresses: frontierNodes(head.size) })),
    );
    const extensions: Extension[] = [];
    for (const { operatorId, head, waiting } of signed) {
      const frontier = Frontier.of(nodeHashes, head.size, nodesOf(operatorId));
      if (sameBytes(frontier.root(), head.root)) {
        const genuine = await this.genuineAmong(tx, waiting);
        if (genuine.length > 0) extensions.push(this.extend(operatorId, frontier, genuine));
      } else {
        await this.halt(tx, operatorId, 'The stored tree does not match its last checkpoint.');
      }
    }
    if (extensions.length > 0) await tx.rows(extendLogs(extensions));
    return extensions;
  }

  /** The tree that the last checkpoint signed, or else what is wrong. */
  private trustedHead({ operatorId, note, hasStrayLeaves, ...row }: Backlog): TreeHead | string {
    const stored = this.notary.asStored(operatorId, note === null ? null : { ...row, note });
    const head = this.notary.recognise(operatorId, stored);
    if (!head) return 'The last checkpoint is not one that this server signed.';
    const signed = this.signedSizes.get(operatorId) ?? 0;
    if (head.size < signed) return `The log has shrunk from ${signed} rounds to ${head.size}.`;
    return hasStrayLeaves ? 'The log has leaves past its last checkpoint.' : head;
  }

  private extend(operatorId: string, frontier: Frontier, genuine: Waiting[]): Extension {
    const leaves = genuine.map(({ roundId, leafHash }) => {
      const index = frontier.size;
      const completed = frontier.append(Buffer.from(leafHash, 'hex'));
      return { operatorId, index, roundId, hashes: leafHash + completed.map(toHex).join('') };
    });
    const head = { size: frontier.size, root: frontier.root() };
    const { note } = this.notary.sign(operatorId, head);
    return {
      leaves,
      checkpoint: { operatorId, size: head.size, rootHash: toHex(head.root), note },
    };
  }

  /** Sets aside what was edited or put in the queue, so that the honest rounds are still sealed. */
  private async genuineAmong(tx: Reader, waiting: Waiting[]): Promise<Waiting[]> {
    const genuine: Waiting[] = [];
    for (const leaf of waiting) {
      const { operatorId, roundId } = leaf;
      const fault = this.faultIn(leaf);
      if (fault) {
        this.log.error({ operatorId, roundId, fault }, 'the sealer refused a round');
        await tx.rows(setAside(leaf, fault));
      } else {
        genuine.push(leaf);
      }
    }
    return genuine;
  }

  private faultIn(leaf: Waiting): string | null {
    if (!this.keyring.isAuthentic(LEAF_MAC, leaf))
      return 'It was edited, while it was open or in the queue.';
    return leaf.isSealed ? 'It was queued a second time.' : null;
  }

  /** Only edited data raises the alarm. Anything else, such as a lock, shows as lag. */
  private async failed(operatorId: string, error: unknown): Promise<void> {
    if (error instanceof UnreadableValue) {
      await this.halt(this.database, operatorId, `The log cannot be read: ${error.message}.`);
    } else if (!this.heldUp.has(operatorId)) {
      this.heldUp.add(operatorId);
      this.log.warn({ operatorId, error }, 'sealing is held up');
    }
  }

  private async halt(tx: Reader, operatorId: string, fault: string): Promise<void> {
    const [isNews] = await tx.rows(haltLog(operatorId, fault));
    if (isNews) this.log.error({ operatorId, fault }, 'the sealer refused to extend the log');
  }
}
