import { Injectable } from '@nestjs/common';
import { v7 as uuidv7 } from 'uuid';
import { hashOf, newCredential } from '../access/credentials';
import { Database, type Transaction } from '../platform/database/database';
import { NOW, sql } from '../platform/database/sql';
import { found } from '../platform/refusal';
import { secondsAfter } from '../platform/time';
import { openWallet } from '../wallet/postings';
import type { NewSession } from './new-session.dto';
import { enrolPlayer } from './players';
import { Session } from './session.entity';

const DEFAULT_IDLE_SECONDS = 30 * 60;

export const IS_LIVE = sql`ended_at IS NULL AND expires_at > clock_timestamp()`;

@Injectable()
export class Sessions {
  constructor(private readonly database: Database) {}

  async open(tx: Transaction, operatorId: string, currency: string, asked: NewSession) {
    const {
      playerId,
      tableId,
      locale = 'en',
      idleSeconds = DEFAULT_IDLE_SECONDS,
      realityCheckSeconds = null,
    } = asked;
    const id = uuidv7();
    const token = newCredential('token');
    const now = await tx.now();
    await tx.rows(enrolPlayer(operatorId, playerId));
    await tx.rows(openWallet({ operatorId, playerId, currency }));
    await tx.entities.insert(Session, {
      id,
      operatorId,
      playerId,
      tableId,
      tokenHash: hashOf(token),
      locale,
      idleSeconds,
      realityCheckSeconds,
      realityCheckDueAt:
        realityCheckSeconds === null ? null : secondsAfter(now, realityCheckSeconds),
      startedAt: now,
      expiresAt: secondsAfter(now, idleSeconds),
    });
    return { id, token };
  }

  async end(operatorId: string, id: string): Promise<void> {
    const [ended] = await this.database.rows(sql`
      UPDATE sessions SET ended_at = coalesce(ended_at, greatest(started_at, least(${NOW}, expires_at)))
      WHERE (operator_id, id) = (${operatorId}, ${id}) RETURNING id`);
    found(ended, `session ${id}`);
  }

  async acknowledgeRealityCheck(id: string): Promise<void> {
    await this.database.rows(sql`
      UPDATE sessions SET reality_check_due_at = ${NOW} + reality_check_seconds * interval '1 second'
      WHERE id = ${id}`);
  }

  async endedAmong(ids: readonly string[]): Promise<Set<string>> {
    const ended = await this.database.byKey(
      sql<{ id: string }>`SELECT id FROM sessions WHERE id = ANY(${ids}) AND NOT (${IS_LIVE})`,
    );
    return new Set(ended.map(({ id }) => id));
  }
}
