import { Injectable } from '@nestjs/common';
import { aboutPlayer, Database, type Transaction } from '../platform/database/database';
import { isDuplicate } from '../platform/database/faults';
import type { Repeatable } from '../platform/http/parameters';
import { MAX_BALANCE } from '../platform/money';
import { Refusal } from '../platform/refusal';
import { checkSameRequest, keyed } from './idempotency';
import type { TransferKind } from './ledger-entry.entity';
import { LedgerRepository } from './ledger.repository';
import { checkCovered, transferPosting } from './postings';
import type { Transfer } from './wallet.dto';
import type { WalletKey } from './wallet.entity';
import { WalletsRepository } from './wallets.repository';
import { WalletsService } from './wallets.service';

interface Order extends WalletKey {
  kind: TransferKind;
  amount: number;
  key: string;
}

@Injectable()
export class TransfersService {
  constructor(
    private readonly database: Database,
    private readonly wallets: WalletsRepository,
    private readonly ledger: LedgerRepository,
    private readonly purses: WalletsService,
  ) {}

  make(order: Order): Promise<Repeatable<Transfer>> {
    const attempt = () =>
      this.database.transactionAbout(aboutPlayer(order), (tx) => this.transfer(tx, order));
    // The same key raced this one in another currency, under another lock. Now it will be found.
    return attempt().catch((error: unknown) => {
      if (isDuplicate(error)) return attempt();
      throw error;
    });
  }

  private async transfer(tx: Transaction, order: Order): Promise<Repeatable<Transfer>> {
    const { operatorId, currency, kind, amount } = order;
    const key = keyed(order, 'transfer', order.key, { kind, currency, amount });

    await this.wallets.open(tx, order);
    const { balance } = await this.wallets.lock(tx, order);
    const first = await this.ledger.withKey(tx, operatorId, key.keyHash);
    if (first) {
      checkSameRequest(key, first.requestHash);
      return { replayed: true, body: { id: first.id, amount, balance: first.balanceAfter } };
    }

    (await this.purses.purseInUse(tx, order)).checkTransfers(currency);
    if (kind === 'withdrawal') checkCovered(balance, amount);
    else if (balance + amount > MAX_BALANCE) {
      throw new Refusal('limit_exceeded', `A deposit may not take a balance past ${MAX_BALANCE}.`);
    }

    const heading = { ...order, at: await tx.now(), roundId: null, external: false };
    const posting = transferPosting(heading, kind, amount, key);
    await this.ledger.post(tx, posting);
    return { replayed: false, body: { id: posting.id, amount, balance: balance + posting.amount } };
  }
}
