import { Injectable } from '@nestjs/common';
import { Subject } from 'rxjs';
import { Semaphore, UnreadableValue } from '../../infra/common';
import { Keyring } from '../../infra/crypto';
import type { WalletKey } from '../wallet.entity';
import { ConnectionsService } from './connections.service';
import type { OutboxMessage } from './outbox';
import {
  addressOf,
  type Answer,
  type Balances,
  balancesIn,
  type Call,
  type CallContext,
  EXTRA_NAMES,
  send,
  sign,
} from './protocol';
import { ReferencesService } from './references.service';
import { CALL_MAC } from './wallet-call.entity';

/** A balance is only displayed, so the player should not wait long for it. */
export const BALANCE_TIMEOUT_SECONDS = 1;

/** Whose balance is wanted, and from which session if any. */
export type BalanceQuery = WalletKey & Partial<CallContext>;

export interface Exchange {
  operatorId: string;
  type: Call['type'];
  seconds: number;
  /** The wallet did not take the call. A final refusal of a debit is not a failure. */
  failed: boolean;
}

/** A short reference may occur in any text by chance, so it counts only as an exact match. */
const quotes = (text: string | undefined, reference: string) =>
  reference.length < 8 ? text === reference : text?.includes(reference);

/** No database connection is held while a wallet is being waited for. */
@Injectable()
export class WalletClient {
  readonly exchanges = new Subject<Exchange>();
  private readonly balanceSlots = new Semaphore(256);

  constructor(
    private readonly connections: ConnectionsService,
    private readonly references: ReferencesService,
    private readonly keyring: Keyring,
  ) {}

  async send(message: OutboxMessage): Promise<Answer> {
    if (!this.keyring.isAuthentic(CALL_MAC, message)) {
      return { result: 'unknown', cause: 'no server wrote this call, so it is not sent' };
    }
    try {
      return await this.exchange(message, message.call);
    } catch (error) {
      if (!(error instanceof UnreadableValue)) throw error;
      return { result: 'unknown', cause: error.message };
    }
  }

  /** Never throws, because the caller may still have to report a commit. */
  async balance(walletId: string, balanceQuery: BalanceQuery): Promise<Balances> {
    const { operatorId } = balanceQuery;
    if (this.balanceSlots.isFull(operatorId)) return { balance: null };
    const call = { type: 'balance' as const, ...addressOf(balanceQuery) };
    const answer = await this.balanceSlots
      .during(operatorId, () =>
        this.exchange({ operatorId, walletId }, call, BALANCE_TIMEOUT_SECONDS),
      )
      .catch(() => null);
    return answer?.result === 'done' ? balancesIn(answer) : { balance: null };
  }

  private async exchange(
    { operatorId, walletId, address }: Pick<OutboxMessage, 'operatorId' | 'walletId' | 'address'>,
    call: Call,
    timeout?: number,
  ): Promise<Answer> {
    const { type, sessionId, playerId } = call;
    // These two reads run one after the other, so that one operator's calls cannot fill the whole backlog. The first is mostly cached.
    const reference = sessionId
      ? await this.references.find({ operatorId, sessionId, playerId })
      : undefined;
    const endpoint = await this.connections.getEndpoint(operatorId, walletId, address);
    const sentAt = performance.now();
    const answer = await send(sign(endpoint, { ...call, reference }), timeout);
    // A wallet may quote the secret reference in its message or id, which players and auditors would see.
    for (const name of EXTRA_NAMES)
      if (reference && quotes(answer[name], reference)) answer[name] = undefined;
    const failed = answer.result !== 'done' && !(answer.result === 'refused' && type === 'debit');
    this.exchanges.next({ operatorId, type, seconds: (performance.now() - sentAt) / 1000, failed });
    return answer;
  }
}
