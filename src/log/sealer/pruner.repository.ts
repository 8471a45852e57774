import { Injectable } from '@nestjs/common';
import { type Reader, sql } from '../../infra/db';
import { type LogId, TABLES_OF } from '../logs';

@Injectable()
export class PrunerRepository {
  async findOperatorIds(from: Reader): Promise<string[]> {
    return (await from.rows(sql<{ id: string }>`SELECT id FROM operators`)).map(({ id }) => id);
  }

  /** The sizes of the first checkpoints that are over a day old, but for any that a witness last cosigned. */
  async findOld(from: Reader, { operatorId, name }: LogId, count: number): Promise<number[]> {
    const old = await from.rows(sql<{ size: number }>`
      SELECT size FROM (
        SELECT size, signed_at FROM ${TABLES_OF[name].checkpoints} WHERE operator_id = ${operatorId} AND size NOT IN (
          SELECT size FROM cosignatures WHERE operator_id = ${operatorId} AND log = ${name} AND size IS NOT NULL)
        ORDER BY size LIMIT ${count}) oldest
      WHERE signed_at < now() - interval '25 hours'`);
    return old.map(({ size }) => size);
  }

  async drop(from: Reader, { operatorId, name }: LogId, sizes: number[]): Promise<void> {
    await from.rows(
      sql`DELETE FROM ${TABLES_OF[name].checkpoints} WHERE operator_id = ${operatorId} AND size = ANY(${sizes})`,
    );
  }
}
