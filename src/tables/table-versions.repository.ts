import { Injectable } from '@nestjs/common';
import { LessThan } from 'typeorm';
import type { Transaction } from '../infra/db';
import { TableVersion } from './table-version.entity';
import type { GameTable } from './table.entity';

const BATCH = 100;

@Injectable()
export class TableVersionsRepository {
  find(tx: Transaction, table: GameTable, version: number): Promise<TableVersion | null> {
    const { operatorId, id: tableId } = table;
    return tx.repository(TableVersion).findOneBy({ operatorId, tableId, version });
  }

  async *newestFirst(tx: Transaction, table: GameTable): AsyncGenerator<TableVersion> {
    const { operatorId, id: tableId } = table;
    let last: TableVersion | undefined;
    do {
      const batch = await tx.repository(TableVersion).find({
        where: { operatorId, tableId, ...(last && { version: LessThan(last.version) }) },
        order: { version: 'DESC' },
        take: BATCH,
      });
      yield* batch;
      last = batch[BATCH - 1];
    } while (last);
  }

  /** Counts forged versions too, since their numbers are taken. */
  async highestNumber(tx: Transaction, { operatorId, id: tableId }: GameTable): Promise<number> {
    return (await tx.repository(TableVersion).maximum('version', { operatorId, tableId })) ?? 0;
  }

  async insert(tx: Transaction, version: TableVersion): Promise<void> {
    await tx.repository(TableVersion).insert(version);
  }
}
