import { Injectable } from '@nestjs/common';
import { Background } from '../../platform/background';
import { Database } from '../../platform/database/database';
import { type Sql, sql } from '../../platform/database/sql';
import { Log } from '../../platform/log';
import { Clerk } from './clerk';
import { LEASE, type Parcel } from './outbox';
import { describeAnswer } from './protocol';
import { Slots } from './slots';
import { WalletClient } from './wallet-client';

type Claimed = Parcel & { attempts: number };

const CLAIM_SIZE = 32;
const MAX_BACKOFF_SECONDS = 60;

const claim = (which: Sql) => sql<Claimed>`
  UPDATE wallet_calls SET attempts = attempts + 1, due_at = ${LEASE}
  WHERE id = ANY(ARRAY(
    SELECT id FROM wallet_calls WHERE status = 'pending' AND type <> 'debit' AND ${which}
    FOR UPDATE SKIP LOCKED))
  RETURNING operator_id, wallet_id, body AS call, attempts`;

/** Delivers credits and rollbacks, under the same id and body, for as long as it takes. */
@Injectable()
export class Courier {
  private readonly slots = new Slots(128);
  private readonly clerk: Clerk;

  constructor(
    private readonly database: Database,
    private readonly client: WalletClient,
    private readonly background: Background,
    private readonly log: Log,
  ) {
    this.clerk = new Clerk(database);
    background.every(200, 'delivering wallet calls', () => this.deliverDue());
  }

  /** Sends a call without waiting for it to fall due. Gives the balance if the wallet took it. */
  deliver(id: string): Promise<number | null> {
    const delivery = async () => {
      const [claimed] = await this.database.atOnce(claim(sql`id = ${id}`));
      return claimed ? this.attempt(claimed) : null;
    };
    return this.background.detach('a wallet call', delivery());
  }

  private async deliverDue(): Promise<boolean> {
    const due = await this.database.atOnce(
      claim(sql`due_at <= now() AND operator_id <> ALL(${this.slots.full})
                ORDER BY due_at LIMIT ${CLAIM_SIZE}`),
    );
    for (const claimed of due) void this.background.detach('a wallet call', this.attempt(claimed));
    return due.length === CLAIM_SIZE;
  }

  private async attempt(parcel: Claimed): Promise<number | null> {
    const { operatorId, attempts, call } = parcel;
    const { transactionId, type } = call;
    const answer = await this.slots.during(operatorId, () => this.client.send(parcel));
    if (answer.result === 'done') {
      // Even if it was resolved meanwhile: the operator must see that the wallet has it too.
      await this.clerk.write(
        operatorId,
        sql`UPDATE wallet_calls SET status = 'delivered' WHERE id = ${transactionId}`,
      );
      return answer.balance;
    }

    const cause = describeAnswer(answer);
    const backoff = Math.min(2 ** (attempts - 1), MAX_BACKOFF_SECONDS);
    this.log.warn({ operatorId, transactionId, type, attempts, cause }, 'wallet call failed');
    await this.clerk.write(
      operatorId,
      sql`
      UPDATE wallet_calls SET last_error = ${cause}, due_at = now() + ${backoff} * interval '1 second'
      WHERE id = ${transactionId} AND status = 'pending'`,
    );
    return null;
  }
}
