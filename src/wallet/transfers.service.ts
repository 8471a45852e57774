import { Injectable } from '@nestjs/common';
import {
  isSameTransfer,
  originOf,
  originUnder,
  transferReceiptText,
  type Transferred,
} from '../evidence';
import { latestOf, MAX_BALANCE, Refusal } from '../infra/common';
import {
  aboutPlayer,
  Database,
  isDuplicate,
  queued,
  RestoreGuard,
  type Transaction,
} from '../infra/db';
import type { Repeatable } from '../infra/http';
import { BooksService, SignerService } from '../log';
import { type Author, CurrenciesService } from '../operators';
import { checkSameRequest, keyed } from './idempotency';
import type { TransferKind } from './ledger-entry.entity';
import { LedgerRepository } from './ledger.repository';
import { checkPlayerId } from './player-ids';
import { checkCovered, transferPosting } from './postings';
import type { NewTransfer, Transfer } from './wallet.dto';
import type { WalletKey } from './wallet.entity';
import { WalletsRepository } from './wallets.repository';
import { WalletsService } from './wallets.service';

interface Order extends WalletKey, Author, NewTransfer {
  kind: TransferKind;
  key: string;
}

@Injectable()
export class TransfersService {
  constructor(
    private readonly database: Database,
    private readonly wallets: WalletsRepository,
    private readonly ledger: LedgerRepository,
    private readonly providers: WalletsService,
    private readonly books: BooksService,
    private readonly signer: SignerService,
    private readonly currencies: CurrenciesService,
    private readonly guard: RestoreGuard,
  ) {}

  async make(order: Order): Promise<Repeatable<Transfer>> {
    await this.currencies.check(order.operatorId, order.currency);
    const attempt = () =>
      this.database.transaction(queued(aboutPlayer(order)), (tx) => this.transfer(tx, order));
    // The same key raced this one in another currency, under another lock. Now it will be found.
    const { replayed, body: made } = await attempt().catch((error: unknown) => {
      if (isDuplicate(error)) return attempt();
      throw error;
    });
    const { operatorId } = order;
    const text = transferReceiptText(originUnder(originOf(operatorId), 'books'), made);
    const { id, amount, balance } = made;
    // The ledger has no MAC, so a repeat is signed only as the books have it.
    const logged = replayed && (await this.books.findTransfer(this.database, operatorId, id));
    const isTrue = !replayed || (logged && isSameTransfer(logged, made));
    return {
      replayed,
      body: {
        id,
        amount,
        balance,
        receipt: isTrue ? this.signer.signReceipt(operatorId, text) : undefined,
      },
    };
  }

  private async transfer(tx: Transaction, order: Order): Promise<Repeatable<Transferred>> {
    const { operatorId, playerId, currency, kind, amount, keyId, reference, reason } = order;
    const asked = { playerId, currency, kind, amount };
    const key = keyed(order, 'transfer', order.key, { kind, currency, amount, reference, reason });

    await checkPlayerId(tx, operatorId, playerId);
    await this.wallets.open(tx, order);
    const wallet = await this.wallets.lock(tx, order);
    const { balance } = wallet;
    const first = await this.ledger.findByKey(tx, operatorId, key.keyHash);
    if (first) {
      checkSameRequest(key, first.requestHash);
      return {
        replayed: true,
        body: { ...asked, id: first.id, at: first.at, balance: first.balanceAfter },
      };
    }

    (await this.providers.getCurrentProvider(tx, order)).checkTransfers(currency);
    if (kind === 'withdrawal') {
      // A restored balance may already have been paid out.
      this.guard.checkNotHalted();
      checkCovered(balance, amount);
    } else if (balance + amount > MAX_BALANCE) {
      throw new Refusal('limit_exceeded', `A deposit may not take a balance past ${MAX_BALANCE}.`);
    }

    const at = latestOf(await tx.now(), wallet.postedAt);
    const heading = { ...order, at, roundId: null, external: false };
    const posting = transferPosting(heading, kind, amount, key);
    await this.ledger.post(tx, posting);
    await this.ledger.note(tx, {
      id: posting.id,
      operatorId,
      keyId,
      reference: reference ?? null,
      reason: reason ?? null,
    });
    const made = { ...asked, id: posting.id, at, balance: balance + posting.amount };
    const inPlay =
      wallet.inPlay && wallet.inPlay - (await this.ledger.sumExternalInPlay(tx, wallet));
    await this.books.write(tx, operatorId, [{ type: 'transfer', ...made, inPlay }]);
    return { replayed: false, body: made };
  }
}
