import { Injectable } from '@nestjs/common';
import { v7 as uuidv7 } from 'uuid';
import { Database, type Transaction } from '../platform/database/database';
import type { Page, PageQuery } from '../platform/http/paging';
import { Keyring } from '../platform/keyring';
import { Log } from '../platform/log';
import { found, invalidField, Refusal } from '../platform/refusal';
import { type ApiKey, KEY_MAC, scopesOf } from './api-key.entity';
import type { Author, KeyCaller } from './caller';
import { ChangesService } from './changes.service';
import { hashOf, newCredential } from './credentials';
import { type CreatedKey, type KeyView, type NewKey, type Revocation, viewOfKey } from './key.dto';
import { KeysRepository, type WhichKey } from './keys.repository';
import { OperatorsRepository } from './operators.repository';
import { checkScope, type KeyRole, roleFor, SCOPES } from './scopes';
import { endSessionsOfKey } from './session-renewal';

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
    const key = await this.keys.findInForce(hash);
    if (!key) return null;
    const { id: keyId, operatorId, role, expiresAt } = key;
    if (this.isAuthentic(key)) return { role, operatorId, keyId, scopes: scopesOf(key), expiresAt };
    this.log.error({ operatorId, keyId }, 'a stored key is not authentic');
    return null;
  }

  /** For what must not outlive a revocation: a request that passed the guard just before it is refused here. */
  async hold(tx: Transaction, { operatorId, keyId }: Author): Promise<void> {
    if (keyId === null || (await this.keys.holdInForce(tx, operatorId, keyId))) return;
    throw new Refusal('unauthenticated', 'This key is no longer in force.');
  }

  /** For the host. It creates the operator too if that is new. */
  async create(
    operatorId: string,
    role: KeyRole,
    asked: Partial<NewKey> = {},
    key = newCredential('key'),
  ): Promise<string> {
    await this.store({ operatorId, keyId: null }, role, asked, key);
    return key;
  }

  async grant(
    caller: KeyCaller,
    { name, scopes, expiresAt = caller.expiresAt ?? undefined }: NewKey,
  ): Promise<CreatedKey> {
    for (const scope of scopes) checkScope(caller.scopes, scope, 'Only its holder may grant');
    if (expiresAt && caller.expiresAt && expiresAt > caller.expiresAt)
      throw new Refusal(
        'forbidden',
        `This key expires at ${caller.expiresAt}, and may make none that outlives it.`,
      );
    const key = newCredential('key');
    return {
      ...viewOfKey(await this.store(caller, roleFor(scopes), { name, scopes, expiresAt }, key)),
      key,
    };
  }

  async get({ operatorId, keyId }: KeyCaller): Promise<KeyView> {
    const key = await this.database.read((tx) => this.keys.find(tx, operatorId, keyId));
    return viewOfKey(found(key, 'such key'));
  }

  /** A forged key is left out, since it opens nothing. */
  async list(operatorId?: string): Promise<ApiKey[]> {
    const keys = await this.database.read((tx) => this.keys.list(tx, operatorId));
    return keys.filter((key) => this.isAuthentic(key));
  }

  async page(operatorId: string, query: PageQuery): Promise<Page<KeyView>> {
    const { items, nextCursor } = await this.keys.page(this.database, operatorId, query);
    return { items: items.filter((key) => this.isAuthentic(key)).map(viewOfKey), nextCursor };
  }

  /** `keyId` is the author's. */
  revoke(
    which: WhichKey,
    revocation: Partial<Revocation> = {},
    keyId: string | null = null,
  ): Promise<ApiKey> {
    return this.database.transaction(async (tx) => {
      // Every match, or a forged copy under another operator could be revoked in the key's stead.
      const revoked: ApiKey[] = [];
      for (const key of await this.keys.lockAll(tx, which))
        revoked.push(await this.revokeRow(tx, key, revocation, keyId));
      return found(revoked.find((key) => this.isAuthentic(key)) ?? revoked[0], 'such key');
    });
  }

  private isAuthentic(key: ApiKey): boolean {
    return this.keyring.isAuthentic(KEY_MAC, key);
  }

  /** The key itself is never stored. */
  private store(
    author: Author,
    role: KeyRole,
    asked: Partial<NewKey>,
    key: string,
  ): Promise<ApiKey> {
    const { operatorId } = author;
    const { name = null, scopes, expiresAt = null } = asked;
    return this.database.transaction(async (tx) => {
      await this.hold(tx, author);
      await this.operators.insertIfNew(tx, operatorId);
      const createdAt = await tx.now();
      if (expiresAt && expiresAt <= createdAt)
        throw invalidField('expiresAt', 'must be in the future');
      const row = this.keyring.signed(KEY_MAC, {
        id: uuidv7(),
        operatorId,
        role,
        keyHash: hashOf(key),
        createdAt,
        revokedAt: null,
        name,
        scopes: scopes ? SCOPES.filter((scope) => scopes.includes(scope)) : null,
        expiresAt,
      });
      if (!(await this.keys.insertIfNew(tx, row))) return row;
      const after = { role, name, scopes: scopesOf(row), expiresAt };
      await this.changes.record(tx, author, {
        subject: 'key',
        subjectId: row.id,
        action: 'created',
        after,
      });
      return row;
    });
  }

  private async revokeRow(
    tx: Transaction,
    key: ApiKey,
    { reason, endSessions }: Partial<Revocation>,
    keyId: string | null,
  ): Promise<ApiKey> {
    const { id, operatorId, role, name } = key;
    const sessionsEnded = endSessions
      ? (await tx.rows(endSessionsOfKey(operatorId, id))).length
      : 0;
    if (key.revokedAt && sessionsEnded === 0) return key;
    const revokedAt = key.revokedAt ?? (await tx.now());
    // A forged row keeps its bad MAC: a new one would vouch for it.
    const mac = this.isAuthentic(key)
      ? this.keyring.macOf(KEY_MAC, { ...key, revokedAt })
      : key.mac;
    const revoked = { ...key, revokedAt, mac };
    await this.keys.saveRevocation(tx, revoked);
    await this.changes.record(
      tx,
      { operatorId, keyId },
      {
        subject: 'key',
        subjectId: id,
        action: 'revoked',
        reason,
        before: { role, name },
        after: { role, name, revokedAt, sessionsEnded },
      },
    );
    return revoked;
  }
}
