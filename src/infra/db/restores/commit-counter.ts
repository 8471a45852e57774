import { randomUUID } from 'node:crypto';
import { type Sql, sql } from '../sql';

export interface Count {
  /** Null if the transaction wrote nothing. */
  commits: number | null;
}

export interface Slot {
  /** The last statement before the commit. */
  count: Sql<Count>;
  /** Takes that statement's row, once the commit has been answered. */
  acknowledge(count: Count): void;
}

/**
 * Counts a server's commits twice: in the database, as part of each commit, and in memory. A database
 * with a lower count has lost a commit. Concurrent commits use separate slots, so none waits for a lock.
 */
export class CommitCounter {
  readonly serverId = randomUUID();
  private acknowledged: number[] = [];
  private hasGoneBack = false;
  private readonly slotsInUse = new Set<number>();

  /** A transaction keeps its slot from its start, because a snapshot cannot update a row that changed after it began. */
  async withSlot<T>(transaction: (slot: Slot) => Promise<T>): Promise<T> {
    let slot = 0;
    while (this.slotsInUse.has(slot)) slot++;
    this.slotsInUse.add(slot);
    try {
      return await transaction({
        count: sql`SELECT count_commit(${this.serverId}, ${slot}) AS commits`,
        acknowledge: ({ commits }) => {
          if (commits === null) return;
          this.hasGoneBack ||= commits <= (this.acknowledged[slot] ?? 0);
          this.acknowledged[slot] = commits;
        },
      });
    } finally {
      this.slotsInUse.delete(slot);
    }
  }

  /** A condition that holds if the database lacks a commit that it has acknowledged to this server. */
  hasLostCommits(): Sql {
    const counts = Array.from(this.acknowledged, (commits: number | undefined) => commits ?? 0);
    return sql`${this.hasGoneBack} OR EXISTS (
      SELECT FROM unnest(${counts}::bigint[]) WITH ORDINALITY seen (commits, position)
      LEFT JOIN server_commits stored ON (stored.server_id, stored.slot) = (${this.serverId}, seen.position - 1)
      WHERE coalesce(stored.commits, 0) < seen.commits)`;
  }

  /** A recovery has dealt with whatever was lost. */
  reset(): void {
    this.acknowledged = [];
    this.hasGoneBack = false;
  }
}
