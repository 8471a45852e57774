import { MAX_BALANCE, Refusal } from '../infra/common';
import type { Debit, OutboxMessage } from './external/outbox';
import type { CallContext, DebitCall } from './external/protocol';
import type { BalanceQuery } from './external/wallet-client';
import type { StakeKind } from './ledger-entry.entity';
import { checkCovered, type Posting } from './postings';
import type { WalletKey } from './wallet.entity';

export interface Stake
  extends WalletKey, CallContext, Pick<DebitCall, 'roundId' | 'kind' | 'amount'> {
  /** What the player had in the round before it. */
  staked: number;
}

/**
 * Where a player's money is kept: in the built-in wallet or in the operator's own. Either way every
 * movement is in the ledger, and `builtIn` is the balance that the ledger holds.
 */
export interface WalletProvider {
  /** Null for the built-in wallet. */
  readonly walletId: string | null;
  /** Its entries leave the built-in balance as it is. */
  readonly external: boolean;
  /** Refuses a stake, if that can be told without asking anyone. */
  checkStake(builtIn: number, kind: StakeKind, amount: number): void;
  /** What must be taken before a stake is committed, if anything. */
  debitFor(stake: Stake): Debit | null;
  /** What must be sent once these payouts or refunds are committed. */
  creditsFor(
    closings: Posting[],
    contextOf: (playerId: string) => Partial<CallContext>,
  ): OutboxMessage[];
  /** The balance, if it is known without asking. */
  knownBalance(builtIn: number | null): number | null;
  balance(owner: BalanceQuery, builtIn: number): Promise<number | null>;
}

export const BUILT_IN: WalletProvider = {
  walletId: null,
  external: false,
  checkStake(balance, kind, amount) {
    // No payout is ever refused, so it is new bets that keep a balance within exact integers.
    if (kind === 'bet' && balance > MAX_BALANCE) {
      throw new Refusal(
        'limit_exceeded',
        `The balance is over ${MAX_BALANCE}: withdraw some to bet again.`,
      );
    }
    checkCovered(balance, amount);
  },
  debitFor: () => null,
  creditsFor: () => [],
  knownBalance: (balance) => balance,
  balance: (_, balance) => Promise.resolve(balance),
};
