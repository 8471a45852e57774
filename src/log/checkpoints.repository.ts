import { Injectable } from '@nestjs/common';
import type { Time } from '../infra/common';
import { only, type Reader, sql, type Transaction } from '../infra/db';
import type { StoredCheckpoint } from './checkpoint.entity';
import { LogLeaf } from './log-leaf.entity';
import { type LogId, TABLES_OF } from './logs';

type Row = Pick<StoredCheckpoint, 'size' | 'rootHash' | 'note'>;

@Injectable()
export class CheckpointsRepository {
  /** Null for an empty log. Without a `size`, the latest. */
  async find(from: Reader, { operatorId, name }: LogId, size?: number): Promise<Row | null> {
    const [row] = await from.rows(sql<Row>`
      SELECT size, root_hash, note FROM ${TABLES_OF[name].checkpoints}
      WHERE operator_id = ${operatorId} AND size <= ${size ?? Number.MAX_SAFE_INTEGER} ORDER BY size DESC LIMIT 1`);
    return row ?? null;
  }

  async replaceNote(
    tx: Reader,
    { operatorId, name }: LogId,
    size: number,
    note: string,
  ): Promise<void> {
    await tx.rows(
      sql`UPDATE ${TABLES_OF[name].checkpoints} SET note = ${note} WHERE operator_id = ${operatorId} AND size = ${size}`,
    );
  }

  /** Now, or when the oldest thing that still waits for the log was queued. */
  async sealedBefore(from: Reader, { operatorId, name }: LogId): Promise<Time> {
    const { queue, queuedAt } = TABLES_OF[name];
    const read = await from.rows(sql<{ at: Time }>`
      SELECT least(date_trunc('milliseconds', now()), min(${queuedAt})) AS at FROM ${queue}
      WHERE operator_id = ${operatorId} AND refusal IS NULL AND isfinite(${queuedAt})`);
    return only(read).at;
  }

  findLeaf(tx: Transaction, operatorId: string, roundId: string): Promise<LogLeaf | null> {
    return tx.repository(LogLeaf).findOneBy({ operatorId, roundId });
  }
}
