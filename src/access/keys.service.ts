import { Injectable } from '@nestjs/common';
import { v7 as uuidv7 } from 'uuid';
import { Database, type Transaction } from '../platform/database/database';
import { Keyring } from '../platform/keyring';
import { Log } from '../platform/log';
import { found } from '../platform/refusal';
import { type ApiKey, KEY_MAC } from './api-key.entity';
import type { KeyCaller, KeyRole } from './caller';
import { ChangesService } from './changes.service';
import { hashOf, newCredential } from './credentials';
import { type KeyListing, KeysRepository, type WhichKey } from './keys.repository';
import { OperatorsRepository } from './operators.repository';

@Injectable()
export class KeysService {
  constructor(
    private readonly database: Database,
    private readonly keys: KeysRepository,
    private readonly operators: OperatorsRepository,
    private readonly log: Log,
    private readonly keyring: Keyring,
    private readonly changes: ChangesService,
  ) {}

  async callerOf(hash: string): Promise<KeyCaller | null> {
    const key = await this.keys.findUnrevoked(hash);
    if (!key) return null;
    const { id: keyId, operatorId, role } = key;
    if (this.keyring.isAuthentic(KEY_MAC, { ...key, keyHash: hash, revokedAt: null }))
      return { role, operatorId, keyId };
    this.log.error({ operatorId, keyId }, 'a stored key is not authentic');
    return null;
  }

  /** Creates the operator too if it is new. The key itself is never stored. */
  async create(operatorId: string, role: KeyRole, key = newCredential('key')): Promise<string> {
    await this.database.transaction(async (tx) => {
      await this.operators.insertIfNew(tx, { id: operatorId, status: 'open' });
      const createdAt = await tx.now();
      const row = {
        id: uuidv7(),
        operatorId,
        role,
        keyHash: hashOf(key),
        createdAt,
        revokedAt: null,
      };
      if (!(await this.keys.insertIfNew(tx, this.keyring.signed(KEY_MAC, row)))) return;
      await this.changes.record(
        tx,
        { operatorId, keyId: null },
        { subject: 'key', subjectId: row.id, action: 'created', after: { role } },
      );
    });
    return key;
  }

  /** A forged key is left out, since it opens nothing. */
  async list(operatorId?: string): Promise<KeyListing[]> {
    const keys = await this.database.read((tx) => this.keys.list(tx, operatorId));
    return keys
      .filter((key) => this.keyring.isAuthentic(KEY_MAC, key))
      .map(({ id, operatorId, role, createdAt, revokedAt }) => ({
        id,
        operatorId,
        role,
        createdAt,
        revokedAt,
      }));
  }

  revoke(which: WhichKey, reason?: string): Promise<KeyListing> {
    return this.database.transaction(async (tx) => {
      // Every match, or a forged copy under another operator could be revoked in the key's stead.
      const revoked: ApiKey[] = [];
      for (const key of await this.keys.lockAll(tx, which)) {
        revoked.push(key.revokedAt ? key : await this.revokeRow(tx, key, reason));
      }
      return found(
        revoked.find((key) => this.keyring.isAuthentic(KEY_MAC, key)) ?? revoked[0],
        'such key',
      );
    });
  }

  private async revokeRow(tx: Transaction, key: ApiKey, reason?: string): Promise<ApiKey> {
    const { id, operatorId, role } = key;
    const revokedAt = await tx.now();
    // A forged row keeps its bad MAC: a new one would vouch for it.
    const mac = this.keyring.isAuthentic(KEY_MAC, key)
      ? this.keyring.macOf(KEY_MAC, { ...key, revokedAt })
      : key.mac;
    const revoked = { ...key, revokedAt, mac };
    await this.keys.saveRevocation(tx, revoked);
    await this.changes.record(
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
    return revoked;
  }
}
