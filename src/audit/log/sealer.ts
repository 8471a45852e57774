import { Injectable } from '@nestjs/common';
import { sameBytes } from '../../evidence/bytes';
import { Frontier, frontierNodes } from '../../evidence/tree';
import { toHex } from '../../fairness/seeds';
import { Background } from '../../platform/background';
import { Database, only, type Reader, type Transaction } from '../../platform/database/database';
import { RowSet } from '../../platform/database/row-set';
import { sql } from '../../platform/database/sql';
import { Keyring } from '../../platform/keyring';
import { Log } from '../../platform/log';
import { nodeHashes } from '../../platform/node-hashes';
import { Refusal } from '../../platform/refusal';
import { macOfLeaf, type QueuedLeaf } from '../../rounds/stored/queued-leaf.entity';
import type { LogLeaf } from './log-leaf.entity';
import { Notary } from './notary';
import { nodesAt } from './stored-tree';

type Waiting = QueuedLeaf & { isSealed: boolean };

const SEALER_LOCK = 21_000_002;
const BATCH = 2000;

const LEAVES = new RowSet<LogLeaf>({
  operatorId: 'text',
  index: 'bigint',
  roundId: 'uuid',
  hashes: 'hex',
});

/** Gives ended rounds their places in the log and signs it. It signs nothing that it cannot vouch for. */
@Injectable()
export class Sealer {
  /** The largest size that this server has signed, by which it notices a log cut back to an older checkpoint. */
  private readonly signedSizes = new Map<string, number>();

  constructor(
    private readonly database: Database,
    private readonly keyring: Keyring,
    private readonly notary: Notary,
    private readonly log: Log,
    background: Background,
  ) {
    background.every(250, 'sealing', () => this.sealWaiting());
  }

  async sealWaiting(): Promise<boolean> {
    const operators = await this.database.atOnce(sql<{ id: string }>`
      SELECT o.id FROM operators o,
      LATERAL (SELECT FROM seal_queue WHERE operator_id = o.id AND fault IS NULL LIMIT 1) waiting`);
    let more = false;
    for (const { id } of operators) {
      const sealed = await this.database
        .transaction((tx) => this.seal(tx, id))
        .catch((error: unknown) => {
          // An outage stops every log alike, but one operator's bad rows must not stop the others'.
          if (error instanceof Refusal) throw error;
          return this.halt(this.database, id, `Sealing failed: ${(error as Error).message}.`);
        });
      if (sealed) this.signedSizes.set(id, sealed.size);
      more ||= sealed?.count === BATCH;
    }
    return more;
  }

  private async seal(
    tx: Transaction,
    operatorId: string,
  ): Promise<{ size: number; count: number } | null> {
    // The timeout takes the lock back from a server that froze while holding it.
    const { isMine } = only(
      await tx.rows(sql<{ isMine: boolean }>`
        SELECT pg_try_advisory_xact_lock(${SEALER_LOCK}, hashtext(${operatorId})) AS is_mine,
               set_config('idle_in_transaction_session_timeout', '10s', true)`),
    );
    if (!isMine) return null;
    const frontier = await this.trustedFrontier(tx, operatorId);
    if (typeof frontier === 'string') return this.halt(tx, operatorId, frontier);

    const leaves = (await this.genuineLeaves(tx, operatorId)).map(({ roundId, leafHash }) => {
      const index = frontier.size;
      const completed = frontier.append(Buffer.from(leafHash, 'hex'));
      return { operatorId, index, roundId, hashes: leafHash + completed.map(toHex).join('') };
    });
    if (leaves.length === 0) return null;
    const head = { size: frontier.size, root: frontier.root() };
    await tx.rows(sql`
      WITH appended AS (${LEAVES.insertInto('log_leaves', leaves)}),
           dequeued AS (DELETE FROM seal_queue WHERE round_id = ANY(${leaves.map(({ roundId }) => roundId)})),
           resumed AS (DELETE FROM log_faults WHERE operator_id = ${operatorId})
      INSERT INTO checkpoints (operator_id, size, root_hash, note, signed_at)
      VALUES (${operatorId}, ${head.size}, decode(${toHex(head.root)}, 'hex'), ${this.notary.sign(operatorId, head).note}, now())`);
    return { size: head.size, count: leaves.length };
  }

  /** The tree's right edge if it is as the last checkpoint left it, or else what is wrong. */
  private async trustedFrontier(tx: Transaction, operatorId: string): Promise<Frontier | string> {
    const head = this.notary.recognise(operatorId, await this.notary.latest(tx, operatorId));
    if (!head) return 'The last checkpoint is not one that this server signed.';
    const signed = this.signedSizes.get(operatorId) ?? 0;
    if (head.size < signed) return `The log has shrunk from ${signed} rounds to ${head.size}.`;
    const [stray] = await tx.rows(sql`
      SELECT index FROM log_leaves WHERE operator_id = ${operatorId} AND index >= ${head.size} ORDER BY index LIMIT 1`);
    if (stray) return 'The log has leaves past its last checkpoint.';
    const nodes = await nodesAt(tx, operatorId, frontierNodes(head.size));
    const frontier = Frontier.of(nodeHashes, head.size, nodes);
    return sameBytes(frontier.root(), head.root)
      ? frontier
      : 'The stored tree does not match its last checkpoint.';
  }

  /** Sets aside what was edited or put in the queue, so that the honest rounds are still sealed. */
  private async genuineLeaves(tx: Transaction, operatorId: string): Promise<QueuedLeaf[]> {
    const waiting = await tx.rows(sql<Waiting>`
      SELECT q.*, (SELECT true FROM log_leaves WHERE round_id = q.round_id) AS is_sealed
      FROM seal_queue q WHERE operator_id = ${operatorId} AND fault IS NULL
      ORDER BY ended_at LIMIT ${BATCH}`);
    const genuine: QueuedLeaf[] = [];
    for (const leaf of waiting) {
      const fault = this.faultIn(leaf);
      if (fault) {
        this.log.error({ operatorId, roundId: leaf.roundId, fault }, 'the sealer refused a round');
        await tx.rows(sql`UPDATE seal_queue SET fault = ${fault} WHERE round_id = ${leaf.roundId}`);
      } else {
        genuine.push(leaf);
      }
    }
    return genuine;
  }

  private faultIn(leaf: Waiting): string | null {
    if (leaf.mac !== macOfLeaf(this.keyring, leaf))
      return 'It was edited, while it was open or in the queue.';
    return leaf.isSealed ? 'It was queued a second time.' : null;
  }

  private async halt(tx: Reader, operatorId: string, fault: string): Promise<null> {
    const [isNews] = await tx.rows(sql`
      INSERT INTO log_faults AS f (operator_id, detail) VALUES (${operatorId}, ${fault})
      ON CONFLICT (operator_id) DO UPDATE SET detail = excluded.detail WHERE f.detail <> excluded.detail
      RETURNING operator_id`);
    if (isNews) this.log.error({ operatorId, fault }, 'the sealer refused to extend the log');
    return null;
  }
}
