import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import {
  ADVISORY_LOCKS,
  byCredential,
  Database,
  Loader,
  only,
  type Reader,
  RowSet,
  type Sql,
  sql,
  type Transaction,
} from '../../infra/db';
import type { ApiKey } from './api-key.entity';

/** A key's name, as a column of a larger query. */
export const keyNameOf = (operatorId: string, keyId: Sql): Sql =>
  sql`(SELECT k.name FROM api_keys k WHERE k.operator_id = ${operatorId} AND k.id = ${keyId})`;

/** A key that a restore has lost counts as revoked, because nobody could revoke it any more. */
export const isKeyRevoked = (operatorId: string, keyId: Sql): Sql =>
  sql`(${keyId}::uuid IS NOT NULL AND NOT EXISTS (
    SELECT FROM api_keys k WHERE k.operator_id = ${operatorId} AND k.id = ${keyId} AND k.revoked_at IS NULL))`;

export const IN_FORCE = sql`revoked_at IS NULL AND coalesce(expires_at > clock_timestamp(), true)`;

/**
 * Issuing a key or a session takes the operator's lock in shared mode, and a revocation takes it exclusively.
 * Unlike a row's lock it has a queue, so a busy key cannot keep its own revocation waiting.
 */
const issuingLockOf = (operatorId: string) =>
  sql`${ADVISORY_LOCKS.issuing}, hashtext(${operatorId})`;

const REVOCATIONS = new RowSet<Pick<ApiKey, 'id' | 'revokedAt' | 'mac'>>({
  id: 'uuid',
  revokedAt: 'timestamptz',
  mac: 'hex',
});

@Injectable()
export class KeysRepository {
  /** A key's operator never changes. With the operator, a sharded database need not search every shard. */
  private readonly owners = new LRUCache<string, string>({ max: 10_000 });
  private readonly ofOwner: Loader<{ hash: string }, ApiKey>;
  private readonly byId: Loader<{ id: string }, ApiKey>;
  private readonly ofAnyone: (hash: string) => Promise<ApiKey | null>;

  constructor(database: Database) {
    const inForce = sql`SELECT * FROM api_keys WHERE ${IN_FORCE}`;
    this.ofOwner = new Loader(
      database,
      { hash: 'hex' },
      (operatorId) => sql`${inForce} AND operator_id = ${operatorId} AND key_hash = asked.hash`,
    );
    this.byId = new Loader(
      database,
      { id: 'uuid' },
      (operatorId) => sql`${inForce} AND operator_id = ${operatorId} AND id = asked.id`,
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

  findInForceById(operatorId: string, id: string): Promise<ApiKey | null> {
    return this.byId.find(operatorId, { id });
  }
}

/** Keeps all of an operator's keys from being revoked until the transaction ends. */
export async function holdKeys(tx: Reader, operatorId: string): Promise<void> {
  await tx.rows(sql`SELECT pg_advisory_xact_lock_shared(${issuingLockOf(operatorId)})`);
}

/** Says whether the key is in force, and keeps it from being revoked until the transaction ends. */
export async function holdKeyInForce(tx: Reader, operatorId: string, id: string): Promise<boolean> {
  await holdKeys(tx, operatorId);
  const held = await tx.rows(
    sql`SELECT FROM api_keys WHERE operator_id = ${operatorId} AND id = ${id} AND ${IN_FORCE}`,
  );
  return held.length > 0;
}

export async function findKeyName(
  from: Reader,
  operatorId: string,
  id: string,
): Promise<string | null> {
  const select = sql<Pick<ApiKey, 'name'>>`SELECT ${keyNameOf(operatorId, sql`${id}`)} AS name`;
  return only(await from.rows(select)).name;
}

/** Waits for keys and sessions that are being issued, and blocks new ones until the transaction ends. */
export async function lockKeys(tx: Transaction, operatorId: string): Promise<ApiKey[]> {
  await tx.rows(sql`SELECT pg_advisory_xact_lock(${issuingLockOf(operatorId)})`);
  return tx.rows(sql<ApiKey>`
    SELECT * FROM api_keys WHERE operator_id = ${operatorId} ORDER BY created_at, id FOR NO KEY UPDATE`);
}

/** Only the record of changes says which key made which. `makerId` is null for the command line. */
export function findKeyMakers(tx: Reader, operatorId: string) {
  return tx.rows(sql<{ id: string; makerId: string | null }>`
    SELECT subject_id AS id, key_id AS maker_id FROM changes
    WHERE operator_id = ${operatorId} AND subject = 'key' AND action = 'created'`);
}

export async function saveRevocations(
  tx: Reader,
  operatorId: string,
  keys: ApiKey[],
): Promise<void> {
  await tx.rows(sql`
    UPDATE api_keys k SET revoked_at = r.revoked_at, mac = r.mac FROM ${REVOCATIONS.select(keys)} r
    WHERE k.operator_id = ${operatorId} AND k.id = r.id`);
}
