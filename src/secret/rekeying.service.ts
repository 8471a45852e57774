import { Injectable } from '@nestjs/common';
import { Database, type Reader } from '../platform/database/database';
import { Keyring } from '../platform/keyring';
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
        const { rows, moved } = await this.database.maintenance((tx) =>
          this.moveSome(tx, keyed, id, after),
        );
        outcome.moved += moved;
        if (moved < rows.length)
          outcome.left[keyed.table] = (outcome.left[keyed.table] ?? 0) + rows.length - moved;
        [after, isDone] = [rows.at(-1), rows.length === 0];
      }
    }
    await this.database.maintenance((tx) => this.rows.dropAnalyses(tx, id));
    return outcome;
  }

  private async moveSome(tx: Reader, keyed: KeyedTable, id: string, after: Row | undefined) {
    const rows = await this.rows.lockAfter(tx, keyed, id, after);
    const renewed = rows.map((row) => keyed.renew(row, this.keyring)).filter((row) => row !== null);
    await this.rows.save(tx, keyed, renewed);
    return { rows, moved: renewed.length };
  }
}
