import { Injectable } from '@nestjs/common';
import { v7 as uuidv7 } from 'uuid';
import { Database } from '../platform/database/database';
import { Lookup } from '../platform/database/lookup';
import { sql } from '../platform/database/sql';
import { found } from '../platform/refusal';
import { ApiKey } from './api-key.entity';
import type { KeyCaller, KeyRole } from './caller';
import { recordChange } from './changes';
import { hashOf, newCredential } from './credentials';

export type KeyListing = Omit<ApiKey, 'hash'>;

@Injectable()
export class KeysService {
  private readonly inForce: Lookup<{ hash: string }, KeyCaller>;

  constructor(private readonly database: Database) {
    this.inForce = new Lookup(
      database,
      { hash: 'hex' },
      sql`SELECT role, operator_id, id AS key_id FROM api_keys
          WHERE hash = asked.hash AND revoked_at IS NULL`,
    );
  }

  callerOf(hash: string): Promise<KeyCaller | null> {
    return this.inForce.find('', { hash });
  }

  /** Creates the operator too if it is new. The key itself is never stored. */
  async create(operatorId: string, role: KeyRole, key = newCredential('key')): Promise<string> {
    await this.database.transaction(async (tx) => {
      await tx.rows(sql`INSERT INTO operators (id, status) VALUES (${operatorId}, 'open')
                        ON CONFLICT DO NOTHING`);
      const [created] = await tx.rows(sql<{ id: string }>`
        INSERT INTO api_keys (id, operator_id, role, hash, created_at)
        VALUES (${uuidv7()}, ${operatorId}, ${role}, decode(${hashOf(key)}, 'hex'), now())
        ON CONFLICT DO NOTHING RETURNING id`);
      if (!created) return;
      await recordChange(
        tx,
        { operatorId, keyId: null },
        { subject: 'key', subjectId: created.id, action: 'created', after: { role } },
      );
    });
    return key;
  }

  list(operatorId?: string): Promise<KeyListing[]> {
    return this.database.entities((entities) =>
      entities.find(ApiKey, {
        select: { id: true, operatorId: true, role: true, createdAt: true, revokedAt: true },
        where: operatorId === undefined ? {} : { operatorId },
        order: { operatorId: 'ASC', id: 'ASC' },
      }),
    );
  }

  revoke(which: { id: string } | { hash: string }, reason?: string): Promise<KeyListing> {
    return this.database.transaction(async (tx) => {
      const lock = { mode: 'pessimistic_write' } as const;
      const key = found(await tx.entities.findOne(ApiKey, { where: which, lock }), 'such key');
      if (key.revokedAt) return key;
      const { id, operatorId, role } = key;
      const revokedAt = await tx.now();
      await tx.entities.update(ApiKey, { id }, { revokedAt });
      await recordChange(
        tx,
        { operatorId, keyId: null },
        {
          subject: 'key',
          subjectId: id,
          action: 'revoked',
          reason,
          before: { role },
          after: { role, revokedAt },
        },
      );
      return { ...key, revokedAt };
    });
  }
}
