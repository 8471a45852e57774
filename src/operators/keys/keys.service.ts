import { Injectable } from '@nestjs/common';
import { v7 as uuidv7 } from 'uuid';
import { found, invalidField, Refusal } from '../../infra/common';
import { Logger } from '../../infra/config';
import { Keyring } from '../../infra/crypto';
import { Database, ORDINARY, queued, sql, type Transaction } from '../../infra/db';
import { type Page, type PageQuery, readPage } from '../../infra/http';
import { type Author, byHost, isAtPartnerAccount, type KeyCaller } from '../auth/caller';
import { hashOf, newCredential } from '../auth/credentials';
import { ChangesService } from '../changes.service';
import { Operator } from '../operator.entity';
import { OperatorsService } from '../operators.service';
import { ApiKey, KEY_MAC, scopesOf } from './api-key.entity';
import { type CreatedKey, type KeyView, type NewKey, viewOfKey } from './key.dto';
import { holdKeyInForce, KeysRepository } from './keys.repository';
import { PartnerCopiesService } from './partner-copies.service';
import { checkScope, SCOPES } from './scopes';

type KeyFields = Pick<NewKey, 'scopes'> & Partial<NewKey> & { partnerId?: string | null };

@Injectable()
export class KeysService {
  constructor(
    private readonly database: Database,
    private readonly keys: KeysRepository,
    private readonly logger: Logger,
    private readonly keyring: Keyring,
    private readonly changes: ChangesService,
    private readonly operators: OperatorsService,
    private readonly copies: PartnerCopiesService,
  ) {}

  async findCaller(hash: string): Promise<KeyCaller | null> {
    return this.callerOf(await this.keys.findInForce(hash));
  }

  /** A partner's key as it acts at one operator. Null unless the operator is that partner's. */
  async findCallerAt(operatorId: string, { keyId }: KeyCaller): Promise<KeyCaller | null> {
    return this.callerOf(await this.keys.findInForceById(operatorId, keyId));
  }

  /** Call this before issuing a key or session. It refuses a key that was revoked after it passed the guard. */
  async hold(tx: Transaction, { operatorId, keyId }: Author): Promise<void> {
    if (keyId === null || (await holdKeyInForce(tx, operatorId, keyId))) return;
    throw new Refusal('unauthenticated', 'This key is no longer in force.');
  }

  /** For the command line. It also creates the operator, if the operator is new. */
  async create(operatorId: string, asked: KeyFields, key = newCredential('key')): Promise<string> {
    await this.store(byHost(operatorId), asked, key);
    return key;
  }

  async grant(
    caller: KeyCaller,
    { name, scopes, expiresAt = caller.expiresAt ?? undefined, reason }: NewKey,
  ): Promise<CreatedKey> {
    for (const scope of scopes) checkScope(caller.scopes, scope, 'Only its holder may grant');
    if (expiresAt && caller.expiresAt && expiresAt > caller.expiresAt)
      throw new Refusal(
        'forbidden',
        `This key expires at ${caller.expiresAt}, so it cannot make a key that expires later.`,
      );
    const key = newCredential('key');
    // At one of its operators, a partner's key makes a key of that operator alone.
    const partnerId = isAtPartnerAccount(caller) ? caller.partnerId : null;
    const stored = await this.store(caller, { name, scopes, expiresAt, partnerId, reason }, key);
    return { ...viewOfKey(stored), key };
  }

  async get({ operatorId, keyId }: Pick<KeyCaller, 'operatorId' | 'keyId'>): Promise<KeyView> {
    const key = await this.database.transaction(ORDINARY, (tx) =>
      tx.repository(ApiKey).findOneBy({ operatorId, id: keyId }),
    );
    return viewOfKey(found(key, 'such key'));
  }

  /** A forged key is left out, because no request can use it. */
  async list(operatorId?: string): Promise<ApiKey[]> {
    const keys = await this.database.transaction(ORDINARY, (tx) =>
      tx.repository(ApiKey).find({
        where: operatorId === undefined ? {} : { operatorId },
        order: { operatorId: 'ASC', id: 'ASC' },
      }),
    );
    return keys.filter((key) => this.isAuthentic(key));
  }

  async page(operatorId: string, query: PageQuery): Promise<Page<KeyView>> {
    const select = sql<ApiKey>`SELECT * FROM api_keys WHERE operator_id = ${operatorId}`;
    const { items, nextCursor } = await readPage(this.database, select, query);
    return { items: items.filter((key) => this.isAuthentic(key)).map(viewOfKey), nextCursor };
  }

  private callerOf(key: ApiKey | null): KeyCaller | null {
    if (!key) return null;
    const { id: keyId, operatorId, partnerId, expiresAt } = key;
    if (this.isAuthentic(key))
      return { type: 'key', operatorId, partnerId, keyId, scopes: scopesOf(key), expiresAt };
    this.logger.error({ operatorId, keyId }, 'a stored key is not authentic');
    return null;
  }

  private isAuthentic(key: ApiKey): boolean {
    return this.keyring.isAuthentic(KEY_MAC, key);
  }

  /** The key itself is never stored. */
  private store(author: Author, asked: KeyFields, key: string): Promise<ApiKey> {
    const { operatorId } = author;
    const { name = null, scopes, expiresAt = null, partnerId = null } = asked;
    return this.database.transaction(queued(), async (tx) => {
      await this.hold(tx, author);
      await tx.insertIfNew(Operator, { id: operatorId, status: 'open' });
      if (partnerId) await this.operators.lock(tx, operatorId);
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
        partnerId,
      });
      if (!(await tx.insertIfNew(ApiKey, row))) return row;
      const after = { name, scopes: row.scopes, expiresAt };
      await this.changes.record(tx, author, {
        subject: 'key',
        subjectId: row.id,
        action: 'created',
        reason: asked.reason,
        after,
      });
      if (partnerId) await this.copies.copyKey(tx, author.keyId, row);
      return row;
    });
  }
}
