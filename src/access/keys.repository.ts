import { Injectable } from '@nestjs/common';
import { Database, type Transaction } from '../platform/database/database';
import { Lookup } from '../platform/database/lookup';
import { sql } from '../platform/database/sql';
import { ApiKey } from './api-key.entity';

export type KeyListing = Omit<ApiKey, 'keyHash' | 'mac'>;
export type WhichKey = { id: string } | { hash: string };
type UnrevokedKey = Pick<ApiKey, 'id' | 'operatorId' | 'role' | 'mac'>;

@Injectable()
export class KeysRepository {
  private readonly unrevoked: Lookup<{ hash: string }, UnrevokedKey>;

  constructor(database: Database) {
    this.unrevoked = new Lookup(
      database,
      { hash: 'hex' },
      sql`SELECT id, operator_id, role, mac FROM api_keys
          WHERE key_hash = asked.hash AND revoked_at IS NULL`,
    );
  }

  /** Batched, since every request with a key begins here. */
  findUnrevoked(hash: string): Promise<UnrevokedKey | null> {
    return this.unrevoked.find('', { hash });
  }

  list(tx: Transaction, operatorId?: string): Promise<ApiKey[]> {
    return tx.repository(ApiKey).find({
      where: operatorId === undefined ? {} : { operatorId },
      order: { operatorId: 'ASC', id: 'ASC' },
    });
  }

  /** Of any operator: the command line is given only the key or its id. */
  lockAll(tx: Transaction, which: WhichKey): Promise<ApiKey[]> {
    return tx.repository(ApiKey).find({
      where: 'id' in which ? { id: which.id } : { keyHash: which.hash },
      order: { operatorId: 'ASC' },
      lock: { mode: 'pessimistic_write' },
    });
  }

  /** False if the operator already has this key. */
  insertIfNew(tx: Transaction, key: ApiKey): Promise<boolean> {
    return tx.insertIfNew(ApiKey, key);
  }

  async saveRevocation(tx: Transaction, { operatorId, id, revokedAt, mac }: ApiKey): Promise<void> {
    await tx.repository(ApiKey).update({ operatorId, id }, { revokedAt, mac });
  }
}
