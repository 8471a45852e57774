import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import {
  Frontier,
  frontierNodes,
  LOG_NAMES,
  type LogName,
  sameBytes,
  type TreeHead,
} from '../../evidence';
import { toHex } from '../../game/fairness';
import { chunksOf, UnreadableValue } from '../../infra/common';
import { Logger } from '../../infra/config';
import { Keyring, nodeHashes } from '../../infra/crypto';
import {
  Database,
  PLAY,
  PLAY_WRITE,
  type Reader,
  RestoreGuard,
  runBisecting,
  type Sql,
} from '../../infra/db';
import { Scheduler } from '../../infra/jobs';
import { booksOf, type LogId, roundLogOf } from '../logs';
import { ENTRY_MAC } from '../queued-entry.entity';
import { LEAF_MAC } from '../queued-leaf.entity';
import { SignerService } from '../signer.service';
import { nodesIn, rowsHolding } from '../stored-tree';
import { appendBatch } from './new-leaves';
import {
  type Backlog,
  type Backlogs,
  backlogsOf,
  extendLog,
  haltLog,
  lockLogs,
  OPERATORS_WAITING,
  refuseWaiting,
  type Waiting,
} from './sealer.repository';

const LOGS_AT_ONCE = 100;
const LEAVES_AT_ONCE = 2000;
const MARK_ATTEMPTS = 20;

/** The words for each log in alarms and in the server's log. */
const WORDS = {
  rounds: {
    of: '',
    leaves: 'rounds',
    idField: 'roundId',
    refused: 'the sealer refused a round',
    edited: 'It was edited, while it was open or in the queue.',
    repeated: 'It was queued a second time.',
  },
  books: {
    of: ' of the books',
    leaves: 'entries',
    idField: 'entryId',
    refused: 'the sealer refused an entry',
    edited: 'An entry of the books was edited in the queue.',
    repeated: 'An entry of the books was queued a second time.',
  },
};

interface Sealed {
  operatorId: string;
  isComplete: boolean;
  /** The new size of each log that grew. */
  sizes: Map<LogName, number>;
}

/**
 * Appends ended rounds and the books' entries to the two logs, and signs the logs. It signs nothing that fails
 * its checks. Many operators share one transaction, so the round trips do not grow with their number.
 */
@Injectable()
export class SealerService {
  /** The largest size of each log that this server has signed. It shows when a log was cut back to an older checkpoint. */
  private readonly signedSizes = new Map<string, number>();
  private readonly heldUp = new Set<string>();

  constructor(
    private readonly database: Database,
    private readonly keyring: Keyring,
    private readonly signer: SignerService,
    private readonly logger: Logger,
    scheduler: Scheduler,
    guard: RestoreGuard,
  ) {
    guard.onRewind(() => this.signedSizes.clear());
    scheduler.everyUnlessHalted(250, 'sealing', () => this.sealWaiting());
  }

  /** Returns true if more is waiting. */
  async sealWaiting(): Promise<boolean> {
    const waiting = (await this.database.rows(OPERATORS_WAITING, PLAY)).map(({ id }) => id);
    const limit = Math.ceil(LEAVES_AT_ONCE / Math.min(waiting.length, LOGS_AT_ONCE));
    let more = false;
    for (const operatorIds of chunksOf(waiting, LOGS_AT_ONCE)) {
      const sealed = await this.sealAll(operatorIds, limit, false);
      more ||= sealed.some(({ isComplete }) => !isComplete);
    }
    return more;
  }

  /** Brings the books up to date with the round log, for a reader. If this fails, the reader only gets older books. */
  async mark(operatorId: string): Promise<void> {
    for (let attempt = 0; attempt < MARK_ATTEMPTS; attempt++) {
      const [sealed] = await this.sealAll([operatorId], LEAVES_AT_ONCE, true).catch(() => []);
      if (sealed?.isComplete) return;
      await sleep(50);
    }
  }

  private async sealAll(operatorIds: string[], limit: number, wantsMark: boolean) {
    const sealed = await runBisecting(
      operatorIds,
      (ids) => this.database.transaction(PLAY_WRITE, (tx) => this.seal(tx, ids, limit, wantsMark)),
      (id, error) => this.handleFailure(id, error),
    );
    for (const { operatorId, sizes } of sealed) {
      this.heldUp.delete(operatorId);
      for (const [name, size] of sizes) this.signedSizes.set(`${operatorId}/${name}`, size);
    }
    return sealed;
  }

  private async seal(tx: Reader, operatorIds: string[], limit: number, wantsMark: boolean) {
    const locked = await tx.rows(lockLogs(operatorIds));
    const backlogs = await tx.rows(locked.map(({ id }) => backlogsOf(id, limit)));
    const roundTrees = await this.loadTrees(tx, 'rounds', backlogs);
    const withRoundTree = backlogs.filter(({ operatorId }) => roundTrees.has(operatorId));
    const bookTrees = await this.loadTrees(tx, 'books', withRoundTree);
    const sealed: Sealed[] = [];
    const writes: Sql[] = [];
    for (const { operatorId, now, rounds, books } of backlogs) {
      const [roundTree, bookTree] = [roundTrees.get(operatorId), bookTrees.get(operatorId)];
      // A fault in either log stops both, because each log refers to the other.
      if (!roundTree || !bookTree) continue;
      const trees = { rounds: roundTree, books: bookTree };
      const isComplete = rounds.waiting.length < limit && books.waiting.length < limit;
      const leaves = appendBatch({
        now,
        trees,
        rounds: await this.keepAuthentic(tx, roundLogOf(operatorId), rounds.waiting),
        entries: await this.keepAuthentic(tx, booksOf(operatorId), books.waiting),
        marks: books.checkpoint,
        isComplete,
        wantsMark,
      });
      const sizes = new Map<LogName, number>();
      for (const name of LOG_NAMES.filter((name) => leaves[name].length > 0)) {
        const [log, size, root] = [{ operatorId, name }, trees[name].size, trees[name].root()];
        const { note } = this.signer.sign(log, { size, root });
        writes.push(
          ...extendLog(log, leaves, { size, rootHash: toHex(root), note, signedAt: now }),
        );
        sizes.set(name, size);
      }
      sealed.push({ operatorId, isComplete, sizes });
    }
    await tx.rows(writes);
    return sealed;
  }

  /** Loads each operator's tree as its last checkpoint signed it. A log that fails a check is halted and left out. */
  private async loadTrees(tx: Reader, name: LogName, backlogs: Backlogs[]) {
    const heads = new Map<string, TreeHead>();
    for (const { operatorId, [name]: backlog } of backlogs) {
      const head = this.verifyHead({ operatorId, name }, backlog);
      if (typeof head === 'string') await this.halt(tx, operatorId, head);
      else heads.set(operatorId, head);
    }
    const rows = await tx.rows(
      [...heads].map(([operatorId, { size }]) =>
        rowsHolding({ operatorId, name }, frontierNodes(size)),
      ),
    );
    const trees = new Map<string, Frontier>();
    const mismatch = `The stored tree${WORDS[name].of} does not match its last checkpoint.`;
    for (const [operatorId, { size, root }] of heads) {
      const nodes = nodesIn(rows.filter((row) => row.operatorId === operatorId));
      const tree = Frontier.load(nodeHashes, size, nodes);
      if (sameBytes(tree.root(), root)) trees.set(operatorId, tree);
      else await this.halt(tx, operatorId, mismatch);
    }
    return trees;
  }

  /** Returns the size and root that the last checkpoint signed, or a sentence that says what is wrong. */
  private verifyHead(log: LogId, { checkpoint, hasStrayLeaves }: Backlog): TreeHead | string {
    const { of, leaves } = WORDS[log.name];
    const head = this.signer.verify(log, this.signer.asStored(log, checkpoint));
    if (!head) return `The last checkpoint${of} is not one that this server signed.`;
    const signed = this.signedSizes.get(`${log.operatorId}/${log.name}`) ?? 0;
    if (head.size < signed)
      return `The log${of} has shrunk from ${signed} ${leaves} to ${head.size}.`;
    return hasStrayLeaves ? `The log${of} has leaves past its last checkpoint.` : head;
  }

  /** Refuses the rows that were edited, forged or repeated, so that the other rows can still be sealed. */
  private async keepAuthentic(tx: Reader, log: LogId, waiting: Waiting[]): Promise<Waiting[]> {
    const { operatorId, name } = log;
    const { edited, repeated, refused, idField } = WORDS[name];
    const kept: Waiting[] = [];
    for (const row of waiting) {
      const { id, content, mac, isSealed } = row;
      const isAuthentic =
        name === 'rounds'
          ? this.keyring.isAuthentic(LEAF_MAC, { operatorId, roundId: id, leafHash: content, mac })
          : this.keyring.isAuthentic(ENTRY_MAC, { operatorId, id, entry: content, mac });
      if (isAuthentic && !isSealed) {
        kept.push(row);
        continue;
      }
      const fault = isAuthentic ? repeated : edited;
      this.logger.error({ operatorId, [idField]: id, fault }, refused);
      await tx.rows(refuseWaiting(log, id, fault));
    }
    return kept;
  }

  /** Only edited data raises the alarm. Any other failure, such as a lock, shows as lag. */
  private async handleFailure(operatorId: string, error: unknown): Promise<void> {
    if (error instanceof UnreadableValue) {
      await this.halt(this.database, operatorId, `The log cannot be read: ${error.message}.`);
    } else if (!this.heldUp.has(operatorId)) {
      this.heldUp.add(operatorId);
      this.logger.warn({ operatorId, error }, 'sealing is held up');
    }
  }

  private async halt(tx: Reader, operatorId: string, fault: string): Promise<void> {
    const [isNew] = await tx.rows(haltLog(operatorId, fault));
    if (isNew) this.logger.error({ operatorId, fault }, 'the sealer refused to extend the log');
  }
}
