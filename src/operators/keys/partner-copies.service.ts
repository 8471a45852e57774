import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Refusal } from '../../infra/common';
import { Keyring } from '../../infra/crypto';
import { sql, type Transaction } from '../../infra/db';
import type { Author } from '../auth/caller';
import { ChangesService } from '../changes.service';
import { partnerAccountOf } from '../operator.entity';
import { ApiKey, KEY_MAC } from './api-key.entity';
import { IN_FORCE } from './keys.repository';

/** Copies a partner's keys to the partner's operators. The caller must have locked the partner's account. */
@Injectable()
export class PartnerCopiesService {
  constructor(
    private readonly keyring: Keyring,
    private readonly changes: ChangesService,
  ) {}

  /** An operator's `partnerId` could be forged, so the operator must also have had an authentic key of that partner. */
  async copyKey(tx: Transaction, keyId: string | null, key: ApiKey): Promise<void> {
    const earlier = await tx.rows(sql<ApiKey>`
      SELECT k.* FROM api_keys k JOIN operators o ON o.id = k.operator_id
      WHERE k.partner_id = ${key.partnerId} AND o.partner_id = ${key.partnerId} ORDER BY o.id`);
    const operatorIds = new Set(this.keepAuthentic(earlier).map(({ operatorId }) => operatorId));
    for (const operatorId of operatorIds) await this.copy(tx, { operatorId, keyId }, key);
  }

  /** Returns the keys that cannot work there, because they were revoked when the operator left this partner earlier. */
  async copyAllKeys(tx: Transaction, author: Author, partnerId: string): Promise<ApiKey[]> {
    const keys = await tx.rows(sql<ApiKey>`
      SELECT * FROM api_keys WHERE operator_id = ${partnerAccountOf(partnerId)} AND ${IN_FORCE} ORDER BY created_at, id`);
    const authentic = this.keepAuthentic(keys);
    if (authentic.length === 0)
      throw new Refusal('not_found', `The partner ${partnerId} has no key in force.`);
    const refused: ApiKey[] = [];
    for (const key of authentic) if (!(await this.copy(tx, author, key))) refused.push(key);
    return refused;
  }

  private keepAuthentic(keys: ApiKey[]): ApiKey[] {
    return keys.filter((key) => this.keyring.isAuthentic(KEY_MAC, key));
  }

  /** The change is not `created`, because revoking the author's key must not revoke this copy of another key. */
  private async copy(tx: Transaction, author: Author, key: ApiKey): Promise<boolean> {
    const { id, name, scopes, expiresAt, partnerId } = key;
    const copy = this.keyring.signed(KEY_MAC, {
      ...key,
      operatorId: author.operatorId,
      keyHash: randomBytes(32).toString('hex'),
      createdAt: await tx.now(),
    });
    if (!(await tx.insertIfNew(ApiKey, copy))) return false;
    const after = { name, scopes, expiresAt, partnerId };
    await this.changes.record(tx, author, {
      subject: 'key',
      subjectId: id,
      action: 'admitted',
      after,
    });
    return true;
  }
}
