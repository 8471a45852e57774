import { Injectable } from '@nestjs/common';
import { BatchedQuery, Database, Loader, RowSet, sql } from '../../infra/db';
import { Scheduler } from '../../infra/jobs';
import type { WalletKey } from '../wallet.entity';
import type { OutboxMessage } from './outbox';
import type { Balances } from './protocol';
import { latestCallsOf, type RecentBalance, recentBalance } from './recent-balance';
import { BALANCE_TIMEOUT_SECONDS, type BalanceQuery, WalletClient } from './wallet-client';

const KEYS = new RowSet<Omit<WalletKey, 'operatorId'>>({ playerId: 'text', currency: 'text' });

type Account = WalletKey & { walletId: string };

/** Asks an operator's wallet for balances, and notes when a recent answer must no longer be used. */
@Injectable()
export class BalancesService {
  private readonly recent: Loader<
    Omit<Account, 'operatorId'>,
    { recent: RecentBalance | null; isOverlapped: boolean | null; latestCallId: string | null }
  >;
  private readonly changes: BatchedQuery<WalletKey>;

  constructor(
    database: Database,
    private readonly client: WalletClient,
    private readonly scheduler: Scheduler,
  ) {
    this.recent = new Loader(
      database,
      { walletId: 'uuid', playerId: 'text', currency: 'text' },
      (operatorId) => sql`
        SELECT ${recentBalance(operatorId, sql`asked.wallet_id`, sql`asked.player_id`, sql`asked.currency`, sql`balance_changed_at`)} AS recent,
          latest.id AS latest_call_id, latest.status = 'pending' AND latest.created_at > coalesce(balance_changed_at, '-infinity') AS is_overlapped
        FROM wallets LEFT JOIN LATERAL (
          SELECT id, status, created_at FROM ${latestCallsOf(operatorId, sql`asked.player_id`, sql`true`)} LIMIT 1) latest ON true
        WHERE operator_id = ${operatorId} AND (player_id, currency) = (asked.player_id, asked.currency)`,
    );
    // Citus refuses `clock_timestamp()` in an UPDATE. The transaction begins after the change, so its time is late enough.
    this.changes = new BatchedQuery(database, 'writes', (operatorId, keys) => [
      sql`UPDATE wallets w SET balance_changed_at = greatest(balance_changed_at, now()) FROM ${KEYS.select(keys)} changed
          WHERE w.operator_id = ${operatorId} AND (w.player_id, w.currency) = (changed.player_id, changed.currency)`,
    ]);
  }

  /** It never throws, because the caller may still have to report a commit. */
  async ask(walletId: string, query: BalanceQuery): Promise<Balances> {
    const balances = await this.client.balance(walletId, query);
    if (balances.balance !== null)
      await this.scheduler.detach(
        'comparing balances',
        this.compare({ ...query, walletId }, balances),
      );
    return balances;
  }

  /** Until the player's next call is answered, each reply and stream asks the wallet. */
  async noteChange(key: WalletKey): Promise<void> {
    await this.changes.runPatiently(key.operatorId, key);
  }

  /** After a slow answer, the player may have played on. The answers to those later calls may lack this call's money. */
  async noteIfOvertaken({ operatorId, walletId, call }: OutboxMessage, sentAt: number) {
    if (performance.now() - sentAt <= BALANCE_TIMEOUT_SECONDS * 1000) return;
    const account = { operatorId, walletId, playerId: call.playerId, currency: call.currency };
    const { latestCallId } = (await this.recent.find(operatorId, account)) ?? {};
    if (latestCallId !== call.transactionId) await this.noteChange(account);
  }

  /** A difference comes from a deposit, or from another game. A call that is under way may yet bring an older balance. */
  private async compare(account: Account, { balance, bonusBalance }: Balances): Promise<void> {
    const { recent, isOverlapped } = (await this.recent.find(account.operatorId, account)) ?? {};
    const differs = recent && (recent.balance !== balance || recent.bonusBalance !== bonusBalance);
    if (differs || isOverlapped) await this.noteChange(account);
  }
}
