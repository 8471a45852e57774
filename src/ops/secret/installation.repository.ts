import { Injectable } from '@nestjs/common';
import type { Secret } from '../../infra/crypto';
import { ago, Installation, only, type Reader, sql, type Transaction } from '../../infra/db';
import type { SecretHolder } from './secret-holder.entity';

@Injectable()
export class InstallationRepository {
  lock(tx: Transaction): Promise<Installation> {
    return tx
      .repository(Installation)
      .findOneOrFail({ where: { id: 1 }, lock: { mode: 'for_no_key_update' } });
  }

  async update(tx: Transaction, change: Partial<Installation>): Promise<void> {
    await tx.repository(Installation).update({ id: 1 }, change);
  }

  async mayUpdate(from: Reader): Promise<boolean> {
    return only(
      await from.rows(
        sql<{ may: boolean }>`SELECT has_table_privilege('installation', 'UPDATE') AS may`,
      ),
    ).may;
  }

  async noteHolder(tx: Reader, held: Secret[]): Promise<void> {
    await tx.rows(sql`
      INSERT INTO secret_holders (secrets, seen_at) VALUES (${held.map(({ id }) => id).join(' ')}, now())
      ON CONFLICT (secrets) DO UPDATE SET seen_at = excluded.seen_at`);
  }

  /** Of the servers that lack this secret. */
  findHoldersWithout(from: Reader, { id }: Secret, seconds: number): Promise<SecretHolder[]> {
    return from.rows(sql<SecretHolder>`
      SELECT * FROM secret_holders WHERE strpos(secrets, ${id}) = 0 AND seen_at > ${ago(seconds)} ORDER BY 1`);
  }
}
