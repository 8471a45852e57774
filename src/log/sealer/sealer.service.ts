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
import { UnreadableValue } from '../../infra/common';
import { Logger } from '../../infra/config';
import { Keyring, nodeHashes } from '../../infra/crypto';
import {
  Database,
  PLAY,
  PLAY_WRITE,
  type Reader,
  RestoreGuard,
  runBisecting,
  type Transaction,
} from '../../infra/db';
import { Scheduler } from '../../infra/jobs';
import type { BookLeaf } from '../book-leaf.entity';
import type { LogLeaf } from '../log-leaf.entity';
import type { LogId } from '../logs';
import { ENTRY_MAC } from '../queued-entry.entity';
import { LEAF_MAC } from '../queued-leaf.entity';
import { SignerService } from '../signer.service';
import { nodesIn, rowsHolding } from '../stored-tree';
import { newLeavesOf, type SealingBatch } from './new-leaves';
import {
  type Backlog,
  type Backlogs,
  backlogsOf,
  extendBooks,
  extendRoundLog,
  type Extension,
  haltLog,
  lockLogs,
  type Marks,
  OPERATORS_WAITING,
  setAside,
  type WaitingEntry,
  type WaitingRound,
} from './sealer.repository';

const LOGS_AT_ONCE = 100;
const LEAVES_AT_ONCE = 2000;
const MARK_ATTEMPTS = 20;

const CALLED: Record<LogName, { of: string; leaves: string }> = {
  rounds: { of: '', leaves: 'rounds' },
  books: { of: ' of the books', leaves: 'entries' },
};

interface Sealed {
  operatorId: string;
  isComplete: boolean;
  rounds?: Extension<LogLeaf>;
  books?: Extension<BookLeaf, Marks>;
}

/**
 * Gives ended rounds and the books' entries their places in the two logs, and signs them. It signs
 * nothing that it cannot vouch for. Many operators share one transaction, so the round trips do not
 * grow with their number.
 */
@Injectable()
export class SealerService {
  /** The largest size that this server has signed, by which it notices a log cut back to an older checkpoint. */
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

  async sealWaiting(): Promise<boolean> {
    const waiting = (await this.database.rows(OPERATORS_WAITING, PLAY)).map(({ id }) => id);
    const each = Math.ceil(LEAVES_AT_ONCE / Math.min(waiting.length, LOGS_AT_ONCE));
    let more = false;
    while (waiting.length > 0) {
      const sealed = await this.sealAll(waiting.splice(0, LOGS_AT_ONCE), each, false);
      more ||= sealed.some(({ isComplete }) => !isComplete);
    }
    return more;
  }

  /** Brings the books level with the round log, for a reader. If that cannot be done now, they are only older. */
  async mark(operatorId: string): Promise<void> {
    for (let attempt = 0; attempt < MARK_ATTEMPTS; attempt++) {
      const [sealed] = await this.sealAll([operatorId], LEAVES_AT_ONCE, true).catch(() => []);
      if (sealed?.isComplete) return;
      await sleep(50);
    }
  }

  private async sealAll(
    operatorIds: string[],
    each: number,
    wantsMark: boolean,
  ): Promise<Sealed[]> {
    const sealed = await runBisecting(
      operatorIds,
      (ids) => this.database.transaction(PLAY_WRITE, (tx) => this.seal(tx, ids, each, wantsMark)),
      (id, error) => this.handleFailure(id, error),
    );
    for (const one of sealed) {
      this.heldUp.delete(one.operatorId);
      for (const name of LOG_NAMES) {
        if (one[name]) this.signedSizes.set(`${one.operatorId}/${name}`, one[name].checkpoint.size);
      }
    }
    return sealed;
  }

  private async seal(
    tx: Transaction,
    operatorIds: string[],
    each: number,
    wantsMark: boolean,
  ): Promise<Sealed[]> {
    const mine = (await tx.rows(lockLogs(operatorIds))).map(({ id }) => id);
    if (mine.length === 0) return [];
    const backlogs = await tx.rows(mine.map((id) => backlogsOf(id, each)));
    const roundTrees = await this.loadTrees(tx, 'rounds', backlogs);
    const bookTrees = await this.loadTrees(
      tx,
      'books',
      backlogs.filter(({ operatorId }) => roundTrees.has(operatorId)),
    );

    const sealed: Sealed[] = [];
    for (const { operatorId, now, rounds, books } of backlogs) {
      const [roundTree, bookTree] = [roundTrees.get(operatorId), bookTrees.get(operatorId)];
      // A fault in either stops both, since each speaks of the other.
      if (!roundTree || !bookTree) continue;
      sealed.push(
        this.extend({
          operatorId,
          now,
          trees: { rounds: roundTree, books: bookTree },
          rounds: await this.keepAuthentic(tx, rounds.waiting),
          entries: await this.keepAuthentic(tx, books.waiting),
          marks: books.checkpoint,
          isComplete: rounds.waiting.length < each && books.waiting.length < each,
          wantsMark,
        }),
      );
    }
    await tx.rows(
      sealed.flatMap(({ rounds, books }) => [
        ...(rounds ? extendRoundLog(rounds) : []),
        ...(books ? extendBooks(books) : []),
      ]),
    );
    return sealed;
  }

  /** By operator, the trees that their last checkpoints signed. A log without one is halted. */
  private async loadTrees(
    tx: Transaction,
    name: LogName,
    backlogs: Backlogs[],
  ): Promise<Map<string, Frontier>> {
    const signed: { operatorId: string; head: TreeHead }[] = [];
    for (const { operatorId, [name]: backlog } of backlogs) {
      const head = this.trustedHead({ operatorId, name }, backlog);
      if (typeof head === 'string') await this.halt(tx, operatorId, head);
      else signed.push({ operatorId, head });
    }
    const rows = await tx.rows(
      signed.map(({ operatorId, head }) =>
        rowsHolding({ operatorId, name }, frontierNodes(head.size)),
      ),
    );
    const trees = new Map<string, Frontier>();
    for (const { operatorId, head } of signed) {
      const tree = Frontier.of(
        nodeHashes,
        head.size,
        nodesIn(rows.filter((row) => row.operatorId === operatorId)),
      );
      if (sameBytes(tree.root(), head.root)) trees.set(operatorId, tree);
      else
        await this.halt(
          tx,
          operatorId,
          `The stored tree${CALLED[name].of} does not match its last checkpoint.`,
        );
    }
    return trees;
  }

  /** The tree that the last checkpoint signed, or else what is wrong. */
  private trustedHead(
    log: LogId,
    { checkpoint, hasStrayLeaves }: Backlog<unknown>,
  ): TreeHead | string {
    const called = CALLED[log.name];
    const head = this.signer.verify(log, this.signer.asStored(log, checkpoint));
    if (!head) return `The last checkpoint${called.of} is not one that this server signed.`;
    const signed = this.signedSizes.get(`${log.operatorId}/${log.name}`) ?? 0;
    if (head.size < signed)
      return `The log${called.of} has shrunk from ${signed} ${called.leaves} to ${head.size}.`;
    return hasStrayLeaves ? `The log${called.of} has leaves past its last checkpoint.` : head;
  }

  private extend(visit: SealingBatch): Sealed {
    const { operatorId, trees, isComplete } = visit;
    const { rounds, books, marks } = newLeavesOf(visit);
    const signed = (name: LogName) => {
      const head = { size: trees[name].size, root: trees[name].root() };
      const { note } = this.signer.sign({ operatorId, name }, head);
      return { operatorId, size: head.size, rootHash: toHex(head.root), note };
    };
    return {
      operatorId,
      isComplete,
      rounds: rounds.length > 0 ? { leaves: rounds, checkpoint: signed('rounds') } : undefined,
      books:
        books.length > 0
          ? { leaves: books, checkpoint: { ...signed('books'), ...marks } }
          : undefined,
    };
  }

  /** Sets aside what was edited or put in a queue, so that the rest is still sealed. */
  private async keepAuthentic<Waiting extends WaitingRound | WaitingEntry>(
    tx: Reader,
    waiting: Waiting[],
  ): Promise<Waiting[]> {
    const genuine: Waiting[] = [];
    for (const leaf of waiting) {
      const fault = this.findFault(leaf);
      if (fault) await this.refuse(tx, leaf, fault);
      else genuine.push(leaf);
    }
    return genuine;
  }

  private findFault(leaf: WaitingRound | WaitingEntry): string | null {
    if (!('roundId' in leaf)) {
      if (!this.keyring.isAuthentic(ENTRY_MAC, leaf))
        return 'An entry of the books was edited in the queue.';
      return leaf.isSealed ? 'An entry of the books was queued a second time.' : null;
    }
    if (!this.keyring.isAuthentic(LEAF_MAC, leaf))
      return 'It was edited, while it was open or in the queue.';
    return leaf.isSealed ? 'It was queued a second time.' : null;
  }

  private async refuse(
    tx: Reader,
    leaf: WaitingRound | WaitingEntry,
    fault: string,
  ): Promise<void> {
    const { operatorId } = leaf;
    if ('roundId' in leaf)
      this.logger.error({ operatorId, roundId: leaf.roundId, fault }, 'the sealer refused a round');
    else this.logger.error({ operatorId, entryId: leaf.id, fault }, 'the sealer refused an entry');
    await tx.rows(setAside(leaf, fault));
  }

  /** Only edited data raises the alarm. Anything else, such as a lock, shows as lag. */
  private async handleFailure(operatorId: string, error: unknown): Promise<void> {
    if (error instanceof UnreadableValue) {
      await this.halt(this.database, operatorId, `The log cannot be read: ${error.message}.`);
    } else if (!this.heldUp.has(operatorId)) {
      this.heldUp.add(operatorId);
      this.logger.warn({ operatorId, error }, 'sealing is held up');
    }
  }

  private async halt(tx: Reader, operatorId: string, fault: string): Promise<void> {
    const [isNews] = await tx.rows(haltLog(operatorId, fault));
    if (isNews) this.logger.error({ operatorId, fault }, 'the sealer refused to extend the log');
  }
}
