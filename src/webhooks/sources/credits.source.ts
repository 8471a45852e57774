import { Injectable } from '@nestjs/common';
import { Keyring } from '../../infra/crypto';
import { Database, sql } from '../../infra/db';
import { CALL_MAC, IS_STUCK, type WalletCall } from '../../wallet';
import { PAYOUT_EVENT_PREFIX, payoutOwed } from '../events';
import type { WebhookEventType, WebhookRow } from '../webhook.entity';
import type { EventFinder, Findings } from './source';

/** The credit of a lost round is 0, and nothing is owed for it. */
const unannouncedCredits = (operatorId: unknown, webhookId: unknown) => sql`
  wallet_calls c WHERE c.operator_id = ${operatorId} AND ${IS_STUCK} AND type <> 'debit' AND call ->> 'amount' <> '0'
    AND NOT EXISTS (
      SELECT FROM webhook_deliveries d
      WHERE d.operator_id = c.operator_id AND d.webhook_id = ${webhookId} AND d.id = (${PAYOUT_EVENT_PREFIX}::text || c.id::text) COLLATE "C")`;

/** Finds the credits and rollbacks that have failed or are held. It needs no cursor, because a call's row stays stuck until it is paid. */
@Injectable()
export class CreditsSource implements EventFinder {
  readonly types: WebhookEventType[] = ['payout.owed'];
  readonly hasNews = sql`(SELECT true FROM ${unannouncedCredits(sql`w.operator_id`, sql`w.id`)} LIMIT 1)`;

  constructor(
    private readonly database: Database,
    private readonly keyring: Keyring,
  ) {}

  async read({ operatorId, id }: WebhookRow, count: number): Promise<Findings> {
    const rows = await this.database.rows(sql<WalletCall>`
      SELECT * FROM ${unannouncedCredits(operatorId, id)} ORDER BY created_at LIMIT ${count}`);
    const events = rows
      .filter((row) => this.keyring.isAuthentic(CALL_MAC, row))
      .flatMap(({ id, call, status }) =>
        call.type !== 'debit' && call.transactionId === id
          ? payoutOwed({ kind: 'rollback', ...call, held: status === 'held' })
          : [],
      );
    return { events, hasMore: events.length === count };
  }
}
