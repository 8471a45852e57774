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
  queued,
  RestoreGuard,
  retryOnDuplicate,
  type Transaction,
} from '../infra/db';
import type { Repeatable } from '../infra/http';
import { BooksService, SignerService } from '../log';
import { type Author, CurrenciesService } from '../operators';
import { checkSameRequest, hashIdempotencyKey } from './idempotency';
import { LedgerRow, type TransferKind } from './ledger-entry.entity';
import { postEntry, sumExternalInPlay } from './ledger.repository';
import { checkPlayerId } from './player-ids';
import { checkCovered, transferPosting } from './postings';
import { TransferNote } from './transfer-note.entity';
import type { NewTransfer, Transfer } from './wallet.dto';
import type { WalletKey } from './wallet.entity';
import { getWalletTotals, lockWallet, openWallet } from './wallets.repository';

interface Order extends WalletKey, Author, NewTransfer {
  kind: TransferKind;
  key: string;
}

@Injectable()
export class TransfersService {
  constructor(
    private readonly database: Database,
    private readonly books: BooksService,
    private readonly signer: SignerService,
    private readonly currencies: CurrenciesService,
    private readonly guard: RestoreGuard,
  ) {}

  async make(order: Order): Promise<Repeatable<Transfer>> {
    await this.currencies.check(order.operatorId, order.currency);
    const attempt = () =>
      this.database.transaction(queued(aboutPlayer(order)), (tx) => this.transfer(tx, order));
    // A request in another currency holds another lock, and may take the same key first. The retry finds it.
    const { replayed, body: made } = await retryOnDuplicate(attempt);
    const { id, amount, balance } = made;
    const receipt = await this.signReceipt(order.operatorId, made, replayed);
    return { replayed, body: { id, amount, balance, receipt } };
  }

  /** The ledger has no MAC, so a repeat gets a receipt only if the books have the same transfer. */
  private async signReceipt(operatorId: string, made: Transferred, replayed: boolean) {
    if (replayed) {
      const logged = await this.books.findTransfer(this.database, operatorId, made.id);
      if (!logged || !isSameTransfer(logged, made)) return undefined;
    }
    const text = transferReceiptText(originUnder(originOf(operatorId), 'books'), made);
    return this.signer.signReceipt(operatorId, text);
  }

  private async transfer(tx: Transaction, order: Order): Promise<Repeatable<Transferred>> {
    const { operatorId, playerId, currency, kind, amount, keyId, reference, reason } = order;
    const asked = { playerId, currency, kind, amount };
    const key = hashIdempotencyKey(order, 'transfer', order.key, {
      kind,
      currency,
      amount,
      reference,
      reason,
    });

    await checkPlayerId(tx, operatorId, playerId);
    await openWallet(tx, order);
    const wallet = await lockWallet(tx, order);
    const { balance } = wallet;
    const first = await tx.repository(LedgerRow).findOneBy({ operatorId, keyHash: key.keyHash });
    if (first) {
      checkSameRequest(key, first.requestHash);
      const { id, at, balanceAfter } = first;
      return { replayed: true, body: { ...asked, id, at, balance: balanceAfter } };
    }

    if ((await getWalletTotals(tx, order)).walletId)
      throw new Refusal('external_wallet', `The operator's own wallet keeps ${currency} balances.`);
    if (kind === 'withdrawal') {
      // A restored balance may already have been paid out.
      this.guard.checkNotHalted();
      checkCovered(balance, amount);
    } else if (balance + amount > MAX_BALANCE) {
      throw new Refusal('limit_exceeded', `A deposit may not take a balance past ${MAX_BALANCE}.`);
    }

    const at = latestOf(await tx.now(), wallet.postedAt);
    const header = { ...order, at, roundId: null, external: false };
    const posting = transferPosting(header, kind, amount, key);
    await postEntry(tx, posting);
    await tx
      .repository(TransferNote)
      .insert({ id: posting.id, operatorId, keyId, reference, reason });
    const made = { ...asked, id: posting.id, at, balance: balance + posting.amount };
    const inPlay = wallet.inPlay && wallet.inPlay - (await sumExternalInPlay(tx, wallet));
    await this.books.write(tx, operatorId, [{ type: 'transfer', ...made, inPlay }]);
    return { replayed: false, body: made };
  }
}
