import { Injectable } from '@nestjs/common';
import { v7 as uuidv7 } from 'uuid';
import { found, invalidField, Refusal } from '../../infra/common';
import { Logger } from '../../infra/config';
import { Keyring } from '../../infra/crypto';
import { Database, ORDINARY, queued, type Transaction } from '../../infra/db';
import type { Page, PageQuery } from '../../infra/http';
import type { Author, KeyCaller } from '../auth/caller';
import { hashOf, newCredential } from '../auth/credentials';
import { ChangesService } from '../changes.service';
import { OperatorsRepository } from '../operators.repository';
import { type ApiKey, KEY_MAC, scopesOf } from './api-key.entity';
import { type CreatedKey, type KeyView, type NewKey, viewOfKey } from './key.dto';
import { KeysRepository } from './keys.repository';
import { checkScope, SCOPES } from './scopes';

type KeyFields = Pick<NewKey, 'scopes'> & Partial<NewKey>;

@Injectable()
export class KeysService {
  constructor(
    private readonly database: Database,
    private readonly keys: KeysRepository,
    private readonly operators: OperatorsRepository,
    private readonly logger: Logger,
    private readonly keyring: Keyring,
    private readonly changes: ChangesService,
  ) {}

  async findCaller(hash: string): Promise<KeyCaller | null> {
    const key = await this.keys.findInForce(hash);
    if (!key) return null;
    const { id: keyId, operatorId, expiresAt } = key;
    if (this.isAuthentic(key))
      return { type: 'key', operatorId, keyId, scopes: scopesOf(key), expiresAt };
    this.logger.error({ operatorId, keyId }, 'a stored key is not authentic');
    return null;
  }

  /** For what must not outlive a revocation: a request that passed the guard just before it is refused here. */
  async hold(tx: Transaction, { operatorId, keyId }: Author): Promise<void> {
    if (keyId === null || (await this.keys.holdInForce(tx, operatorId, keyId))) return;
    throw new Refusal('unauthenticated', 'This key is no longer in force.');
  }

  /** For the host. It creates the operator too if that is new. */
  async create(operatorId: string, asked: KeyFields, key = newCredential('key')): Promise<string> {
    await this.store({ operatorId, keyId: null }, asked, key);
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
      ...viewOfKey(await this.store(caller, { name, scopes, expiresAt }, key)),
      key,
    };
  }

  async get({ operatorId, keyId }: KeyCaller): Promise<KeyView> {
    const key = await this.database.transaction(ORDINARY, (tx) =>
      this.keys.find(tx, operatorId, keyId),
    );
    return viewOfKey(found(key, 'such key'));
  }

  /** A forged key is left out, since it opens nothing. */
  async list(operatorId?: string): Promise<ApiKey[]> {
    const keys = await this.database.transaction(ORDINARY, (tx) => this.keys.list(tx, operatorId));
    return keys.filter((key) => this.isAuthentic(key));
  }

  async page(operatorId: string, query: PageQuery): Promise<Page<KeyView>> {
    const { items, nextCursor } = await this.keys.page(this.database, operatorId, query);
    return { items: items.filter((key) => this.isAuthentic(key)).map(viewOfKey), nextCursor };
  }

  private isAuthentic(key: ApiKey): boolean {
    return this.keyring.isAuthentic(KEY_MAC, key);
  }

  /** The key itself is never stored. */
  private store(author: Author, asked: KeyFields, key: string): Promise<ApiKey> {
    const { operatorId } = author;
    const { name = null, scopes, expiresAt = null } = asked;
    return this.database.transaction(queued(), async (tx) => {
      await this.hold(tx, author);
      await this.operators.insertIfNew(tx, operatorId);
      const createdAt = await tx.now();
      if (expiresAt && expiresAt <= createdAt)
        throw invalidField('expiresAt', 'must be in the future');
      const row = this.keyring.signed(KEY_MAC, {
        id: uuidv7(),
        operatorId,
        role: null,
        keyHash: hashOf(key),
        createdAt,
        revokedAt: null,
        name,
        scopes: SCOPES.filter((scope) => scopes.includes(scope)),
        expiresAt,
      });
      if (!(await this.keys.insertIfNew(tx, row))) return row;
      const after = { name, scopes: row.scopes, expiresAt };
      await this.changes.record(tx, author, {
        subject: 'key',
        subjectId: row.id,
        action: 'created',
        after,
      });
      return row;
    });
  }
}
