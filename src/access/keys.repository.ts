import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Database, type Reader, type Transaction } from '../platform/database/database';
import { byCredential, Lookup } from '../platform/database/lookup';
import { type Sql, sql } from '../platform/database/sql';
import { uuid } from '../platform/http/kinds';
import { Keyset, type Page, type PageQuery } from '../platform/http/paging';
import { ApiKey } from './api-key.entity';

/** Without an operator, of any: the command line is given only the key or its id. */
export type WhichKey = { operatorId?: string; id: string } | { keyHash: string };

/** A column of a larger query. */
export const keyNameOf = (operatorId: string, keyId: Sql): Sql =>
  sql`(SELECT k.name FROM api_keys k WHERE k.operator_id = ${operatorId} AND k.id = ${keyId})`;

const IN_FORCE = sql`revoked_at IS NULL AND coalesce(expires_at > clock_timestamp(), true)`;

@Injectable()
export class KeysRepository {
  /** Whose a key is never changes, and knowing it spares a sharded database a search of every shard. */
  private readonly owners = new LRUCache<string, string>({ max: 10_000 });
  private readonly ofOwner: Lookup<{ hash: string }, ApiKey>;
  private readonly ofAnyone: (hash: string) => Promise<ApiKey | null>;

  constructor(database: Database) {
    const inForce = sql`SELECT * FROM api_keys WHERE ${IN_FORCE}`;
    this.ofOwner = new Lookup(
      database,
      { hash: 'hex' },
      (operatorId) => sql`${inForce} AND operator_id = ${operatorId} AND key_hash = asked.hash`,
    );
    this.ofAnyone = byCredential<ApiKey>(
      database,
      ({ keyHash }) => keyHash,
      (hashes) => sql`${inForce} AND key_hash = ANY(${hashes})`,
    );
  }

  /** Batched, since every request with a key begins here. */
  async findInForce(hash: string): Promise<ApiKey | null> {
    const owner = this.owners.get(hash);
    const key = await (owner ? this.ofOwner.find(owner, { hash }) : this.ofAnyone(hash));
    this.owners.set(hash, key?.operatorId);
    return key;
  }

  /** If so, it cannot be revoked until the transaction ends. */
  async holdInForce(tx: Reader, operatorId: string, id: string): Promise<boolean> {
    const held = await tx.rows(
      sql`SELECT FROM api_keys WHERE operator_id = ${operatorId} AND id = ${id} AND ${IN_FORCE} FOR KEY SHARE`,
    );
    return held.length > 0;
  }

  async page(from: Reader, operatorId: string, query: PageQuery): Promise<Page<ApiKey>> {
    const keyset = new Keyset(query, uuid);
    const rows = await from.rows(
      sql<ApiKey>`SELECT * FROM api_keys WHERE operator_id = ${operatorId} ${keyset.window('created_at', 'id')}`,
    );
    return keyset.page(rows, ({ createdAt, id }) => [createdAt, id]);
  }

  find(tx: Transaction, operatorId: string, id: string): Promise<ApiKey | null> {
    return tx.repository(ApiKey).findOneBy({ operatorId, id });
  }

  async nameOf(tx: Transaction, operatorId: string, id: string): Promise<string | null> {
    return (await this.find(tx, operatorId, id))?.name ?? null;
  }

  list(tx: Transaction, operatorId?: string): Promise<ApiKey[]> {
    return tx.repository(ApiKey).find({
      where: operatorId === undefined ? {} : { operatorId },
      order: { operatorId: 'ASC', id: 'ASC' },
    });
  }

  async lockAll(tx: Transaction, which: WhichKey): Promise<ApiKey[]> {
    const keys = tx.repository(ApiKey);
    const locked: ApiKey[] = [];
    // Citus locks rows only of an operator that is named.
    for (const { operatorId, id } of await keys.find({
      where: which,
      order: { operatorId: 'ASC' },
    }))
      locked.push(
        ...(await keys.find({ where: { operatorId, id }, lock: { mode: 'pessimistic_write' } })),
      );
    return locked;
  }

  /** False if the operator already has this key. */
  insertIfNew(tx: Transaction, key: ApiKey): Promise<boolean> {
    return tx.insertIfNew(ApiKey, key);
  }

  async saveRevocation(tx: Transaction, { operatorId, id, revokedAt, mac }: ApiKey): Promise<void> {
    await tx.repository(ApiKey).update({ operatorId, id }, { revokedAt, mac });
  }
}
