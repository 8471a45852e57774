import { Injectable } from '@nestjs/common';
import { groupBy } from '../../infra/common';
import { Keyring } from '../../infra/crypto';
import { Database, MAINTENANCE } from '../../infra/db';
import { KEYED_TABLES, type KeyedTable } from './keyed-rows';
import { KeyedRowsRepository, type Row } from './keyed-rows.repository';

/** Moves rows from one secret to the keyring's, a few in each transaction. */
@Injectable()
export class RekeyingService {
  constructor(
    private readonly database: Database,
    private readonly rows: KeyedRowsRepository,
    private readonly keyring: Keyring,
  ) {}

  /** `left` counts, by table, the rows that are not authentic. */
  async moveFrom(id: string): Promise<{ moved: number; left: Record<string, number> }> {
    const outcome = { moved: 0, left: {} as Record<string, number> };
    for (const keyed of KEYED_TABLES) {
      for (let after: Row | undefined, isDone = false; !isDone;) {
        const keys = await this.database.transaction(MAINTENANCE, (tx) =>
          this.rows.findKeysAfter(tx, keyed, id, after),
        );
        for (const [operatorId, own] of groupBy(keys, (key) => key.operatorId)) {
          const { moved, left } = await this.move(keyed, id, operatorId, own);
          outcome.moved += moved;
          if (left > 0) outcome.left[keyed.table] = (outcome.left[keyed.table] ?? 0) + left;
        }
        [after, isDone] = [keys.at(-1), keys.length === 0];
      }
    }
    await this.database.transaction(MAINTENANCE, (tx) => this.rows.dropAnalyses(tx, id));
    return outcome;
  }

  /** Whoever had a leaked secret could have signed false sums, so servers must sum the rows again. */
  dropRollups(): Promise<void> {
    return this.database.transaction(MAINTENANCE, (tx) => this.rows.dropRollups(tx));
  }

  private move(keyed: KeyedTable, id: string, operatorId: string, keys: Row[]) {
    return this.database.transaction(MAINTENANCE, async (tx) => {
      const rows = await this.rows.lock(tx, keyed, id, operatorId, keys);
      const renewed = rows.flatMap((row) => keyed.renew(row, this.keyring) ?? []);
      await this.rows.save(tx, keyed, operatorId, renewed);
      return { moved: renewed.length, left: rows.length - renewed.length };
    });
  }
}
