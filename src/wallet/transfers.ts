import { Injectable } from '@nestjs/common';
import { aboutPlayer, Database, only, type Transaction } from '../platform/database/database';
import { isDuplicate } from '../platform/database/faults';
import { sql } from '../platform/database/sql';
import type { Repeatable } from '../platform/http/parameters';
import { MAX_BALANCE } from '../platform/money';
import { Refusal } from '../platform/refusal';
import { connectedWallet } from './external/connections';
import { checkSameRequest, keyed } from './idempotency';
import type { LedgerEntry, TransferKind } from './ledger-entry.entity';
import { checkCovered, openWallet, post, transferPosting } from './postings';
import type { Transfer } from './wallet.dto';
import type { WalletKey } from './wallet.entity';

interface Order extends WalletKey {
  kind: TransferKind;
  amount: number;
  key: string;
}

@Injectable()
export class Transfers {
  constructor(private readonly database: Database) {}

  make(order: Order): Promise<Repeatable<Transfer>> {
    const attempt = () =>
      this.database.transactionAbout(aboutPlayer(order), (tx) => transfer(tx, order));
    // The same key raced this one in another currency, under another lock. Now it will be found.
    return attempt().catch((error: unknown) => {
      if (isDuplicate(error)) return attempt();
      throw error;
    });
  }
}

async function transfer(tx: Transaction, order: Order): Promise<Repeatable<Transfer>> {
  const { operatorId, playerId, currency, kind, amount } = order;
  const key = keyed(order, 'transfer', order.key, { kind, currency, amount });

  await tx.rows(openWallet(order));
  const { balance, walletId } = only(
    await tx.rows(sql<{ balance: number; walletId: string | null }>`
      SELECT balance, ${connectedWallet('w.operator_id', 'w.currency')} AS wallet_id FROM wallets w
      WHERE (operator_id, player_id, currency) = (${operatorId}, ${playerId}, ${currency})
      FOR NO KEY UPDATE`),
  );
  const [first] = await tx.rows(sql<LedgerEntry>`
    SELECT * FROM ledger_entries WHERE key_hash = decode(${key.keyHash}, 'hex')`);
  if (first) {
    checkSameRequest(key, first.requestHash);
    return { replayed: true, body: { id: first.id, amount, balance: first.balanceAfter } };
  }

  if (walletId) {
    throw new Refusal(
      'external_wallet',
      `${currency} balances are kept in the operator's own wallet.`,
    );
  }
  if (kind === 'withdrawal') checkCovered(balance, amount);
  else if (balance + amount > MAX_BALANCE) {
    throw new Refusal('limit_exceeded', `A deposit may not take a balance past ${MAX_BALANCE}.`);
  }

  const occasion = { ...order, at: await tx.now(), roundId: null, external: false };
  const posting = transferPosting(occasion, kind, amount, key);
  await tx.rows(post([posting]));
  return { replayed: false, body: { id: posting.id, amount, balance: balance + posting.amount } };
}
