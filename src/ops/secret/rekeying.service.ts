import { Injectable } from '@nestjs/common';
import { groupBy } from '../../infra/common';
import { Keyring } from '../../infra/crypto';
import { Database, MAINTENANCE } from '../../infra/db';
import { KEYED_TABLES, type KeyedTable } from './keyed-rows';
import {
  deleteAnalysesUnder,
  keysAfter,
  lockKeyedRows,
  type Row,
  saveKeyedRows,
} from './keyed-rows.repository';

/** Moves rows from an old secret to the keyring's secret, a few rows in each transaction. */
@Injectable()
export class RekeyingService {
  constructor(
    private readonly database: Database,
    private readonly keyring: Keyring,
  ) {}

  /** `left` counts, by table, the rows that are not authentic. */
  async moveFrom(id: string): Promise<{ moved: number; left: Record<string, number> }> {
    const outcome = { moved: 0, left: {} as Record<string, number> };
    for (const keyed of KEYED_TABLES) {
      let keys: Row[] = [];
      do {
        keys = await this.database.rows(keysAfter(keyed, id, keys.at(-1)), MAINTENANCE);
        for (const [operatorId, own] of groupBy(keys, (key) => key.operatorId)) {
          const { moved, left } = await this.move(keyed, id, operatorId, own);
          outcome.moved += moved;
          if (left > 0) outcome.left[keyed.table] = (outcome.left[keyed.table] ?? 0) + left;
        }
      } while (keys.length > 0);
    }
    await this.database.rows(deleteAnalysesUnder(id), MAINTENANCE);
    return outcome;
  }

  private move(keyed: KeyedTable, id: string, operatorId: string, keys: Row[]) {
    return this.database.transaction(MAINTENANCE, async (tx) => {
      const rows = await tx.rows(lockKeyedRows(keyed, id, operatorId, keys));
      const renewed = rows.flatMap((row) => keyed.renew(row, this.keyring) ?? []);
      await tx.rows(saveKeyedRows(keyed, operatorId, renewed));
      return { moved: renewed.length, left: rows.length - renewed.length };
    });
  }
}
