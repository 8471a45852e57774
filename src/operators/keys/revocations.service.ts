import { Injectable } from '@nestjs/common';
import { found, groupBy, Refusal, type Time } from '../../infra/common';
import { Keyring } from '../../infra/crypto';
import { Database, MAINTENANCE, queued, sql, type Transaction } from '../../infra/db';
import { endSessionsOfKeys } from '../auth/session-renewal';
import { type ChangeDetails, ChangesService } from '../changes.service';
import { DEMO_OPERATOR } from '../operator.entity';
import { ApiKey, isPartnerCopy, KEY_MAC, scopesOf } from './api-key.entity';
import type { Revocation } from './key.dto';
import { findKeyMakers, lockKeys, saveRevocations } from './keys.repository';
import { markWebhooksDeleted, webhookDeleted } from './webhook-deletion';

/** The operator may be left out, because the command line is given only the key or its id. */
type WhichKey = { operatorId?: string; id: string } | { keyHash: string };

/** A revoked key, with the other keys, the sessions and the webhooks that the revocation ended. */
export interface Revoked {
  key: ApiKey;
  revokedKeys: ApiKey[];
  endedSessionIds: string[];
  deletedWebhookIds: string[];
}

/**
 * Sessions of 1.0.0 name no key, so any key of that time that could open sessions may have opened
 * them. The demo's guests name no key either, but no key opened their sessions.
 */
const unnamedSessionsFrom = (key: ApiKey): Time | null =>
  key.operatorId !== DEMO_OPERATOR && !key.partnerId && scopesOf(key).includes('sessions')
    ? key.createdAt
    : null;

@Injectable()
export class RevocationsService {
  constructor(
    private readonly database: Database,
    private readonly keyring: Keyring,
    private readonly changes: ChangesService,
  ) {}

  /** `keyId` is the key that asks. It is null for the command line, whose transaction may take much longer. */
  revoke(
    which: WhichKey,
    revocation: Partial<Revocation> = {},
    keyId: string | null = null,
  ): Promise<Revoked> {
    return this.database.transaction(keyId ? queued() : MAINTENANCE, async (tx) => {
      // Every match is revoked. Otherwise a forged copy under another operator could be revoked instead of the key.
      const all: Revoked[] = [];
      const matches = await tx
        .repository(ApiKey)
        .find({ where: which, order: { operatorId: 'ASC' } });
      const originals = matches.filter(
        (match) => !isPartnerCopy(match) || !this.isAuthentic(match),
      );
      if (originals.length === 0 && matches.length > 0)
        throw new Refusal(
          'forbidden',
          'This key is a partner’s. Only that partner or the host can revoke the key.',
        );
      for (const match of originals) {
        const revoked = await this.revokeMatch(tx, match, revocation, keyId);
        all.push(match.partnerId ? await this.withCopies(tx, revoked, revocation, keyId) : revoked);
      }
      return found(all.find(({ key }) => this.isAuthentic(key)) ?? all[0], 'such key');
    });
  }

  /** Ends a partner's access to an operator. */
  async revokeCopiesAt(tx: Transaction, operatorId: string, revocation: Partial<Revocation>) {
    const copies = await tx.rows(sql<ApiKey>`
      SELECT * FROM api_keys WHERE operator_id = ${operatorId} AND partner_id IS NOT NULL ORDER BY id`);
    return this.revokeEach(tx, copies, revocation, null);
  }

  private async withCopies(
    tx: Transaction,
    { key, revokedKeys, endedSessionIds, deletedWebhookIds }: Revoked,
    revocation: Partial<Revocation>,
    keyId: string | null,
  ): Promise<Revoked> {
    const ids = revocation.keepIssued ? [key.id] : [...(await this.withDescendants(tx, key))];
    const copies = await tx.rows(sql<ApiKey>`
      SELECT * FROM api_keys WHERE id = ANY(${ids}) AND operator_id <> ${key.operatorId} ORDER BY operator_id, id`);
    const more = await this.revokeEach(tx, copies, revocation, keyId);
    return {
      key,
      revokedKeys: [...revokedKeys, ...more.revokedKeys],
      endedSessionIds: [...endedSessionIds, ...more.endedSessionIds],
      deletedWebhookIds: [...deletedWebhookIds, ...more.deletedWebhookIds],
    };
  }

  private async revokeEach(
    tx: Transaction,
    keys: ApiKey[],
    revocation: Partial<Revocation>,
    keyId: string | null,
  ): Promise<Omit<Revoked, 'key'>> {
    const all: Revoked[] = [];
    for (const key of keys) all.push(await this.revokeMatch(tx, key, revocation, keyId));
    return {
      revokedKeys: all.flatMap(({ revokedKeys }) => revokedKeys),
      endedSessionIds: all.flatMap(({ endedSessionIds }) => endedSessionIds),
      deletedWebhookIds: all.flatMap(({ deletedWebhookIds }) => deletedWebhookIds),
    };
  }

  private async revokeMatch(
    tx: Transaction,
    match: ApiKey,
    { reason, keepIssued }: Partial<Revocation>,
    keyId: string | null,
  ): Promise<Revoked> {
    const { operatorId, id } = match;
    const stored = await lockKeys(tx, operatorId);
    const ids = keepIssued ? new Set([id]) : await this.withDescendants(tx, match);
    const ending = keepIssued
      ? []
      : await tx.rows(endSessionsOfKeys(operatorId, [...ids], unnamedSessionsFrom(match)));
    const webhooks = keepIssued
      ? []
      : await tx.rows(markWebhooksDeleted(operatorId, sql`key_id = ANY(${[...ids]})`));
    const sessionsOf = groupBy(ending, (session) => session.keyId ?? id);

    const now = await tx.now();
    const family = stored.filter((key) => ids.has(key.id));
    const revoked = family.filter((key) => !key.revokedAt).map((key) => this.revokedAt(key, now));
    await saveRevocations(tx, operatorId, revoked);

    const revokedKeys = revoked.filter((key) => key.id !== id);
    const endedMore = (key: ApiKey) =>
      sessionsOf.has(key.id) || (key.id === id && revokedKeys.length > 0);
    const again = family.filter((key) => key.revokedAt && endedMore(key));
    const changeOf = ({ id: subjectId, name, revokedAt }: ApiKey): ChangeDetails => ({
      subject: 'key',
      subjectId,
      action: 'revoked',
      reason,
      before: { name },
      after: {
        name,
        revokedAt,
        sessionsEnded: sessionsOf.get(subjectId)?.length ?? 0,
        ...(subjectId === id ? { keysRevoked: revokedKeys.length } : { revokedWith: id }),
      },
    });
    await this.changes.recordAll(tx, { operatorId, keyId }, [
      ...[...again, ...revoked].map(changeOf),
      ...webhooks.map((webhook) => webhookDeleted(webhook, reason)),
    ]);
    return {
      key: [...revoked, ...family].find((key) => key.id === id) ?? match,
      revokedKeys,
      endedSessionIds: ending.map((session) => session.id),
      deletedWebhookIds: webhooks.map((webhook) => webhook.id),
    };
  }

  /** The search goes on through revoked keys, since what they issued may have been kept. */
  private async withDescendants(tx: Transaction, key: ApiKey): Promise<Set<string>> {
    const makings = await findKeyMakers(tx, key.operatorId);
    const madeBy = groupBy(makings, ({ makerId }) => makerId);
    const ids = new Set([key.id]);
    for (const maker of ids) for (const { id } of madeBy.get(maker) ?? []) ids.add(id);
    return ids;
  }

  /** A forged row keeps its bad MAC, because a new one would vouch for it. */
  private revokedAt(key: ApiKey, revokedAt: Time): ApiKey {
    const revoked = { ...key, revokedAt };
    return this.isAuthentic(key) ? this.keyring.signed(KEY_MAC, revoked) : revoked;
  }

  private isAuthentic(key: ApiKey): boolean {
    return this.keyring.isAuthentic(KEY_MAC, key);
  }
}
