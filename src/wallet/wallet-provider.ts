import { MAX_BALANCE, Refusal } from '../infra/common';
import { type VersionedBalances, type WalletSnapshot, withVersion } from './balance-version';
import type { Debit, OutboxMessage } from './external/outbox';
import type { CallContext, CallWager, DebitCall } from './external/protocol';
import type { RecentBalance } from './external/recent-balance';
import type { BalanceQuery } from './external/wallet-client';
import type { StakeKind } from './ledger-entry.entity';
import { checkCovered, type Posting } from './postings';
import type { WalletKey } from './wallet.entity';

export interface Stake
  extends WalletKey, CallContext, Pick<DebitCall, 'roundId' | 'kind' | 'amount'> {
  wagers: CallWager[];
  /** How many stakes the player had made in the round before this stake. */
  earlierStakes: number;
}

/** What a credit says beyond its ledger entry. */
export interface CreditDetails extends Partial<CallContext> {
  wagers: CallWager[];
  debitIds: string[];
}

/**
 * Where a player's money is kept: in the built-in wallet or in the operator's own. Either way every
 * movement is in the ledger, and `builtIn` is the balance that the ledger holds.
 */
export interface WalletProvider {
  /** Null for the built-in wallet. */
  readonly walletId: string | null;
  /** An external wallet's entries do not change the built-in balance. */
  readonly external: boolean;
  /** Makes the checks of a stake that need no call to a wallet. */
  checkStake(builtIn: number, kind: StakeKind, amount: number): void;
  /** The debit that must succeed before the stake is committed, if one is needed. */
  debitFor(stake: Stake): Debit | null;
  /** The credits to send after these payouts or refunds are committed. */
  creditsFor(closings: Posting[], detailsOf: (playerId: string) => CreditDetails): OutboxMessage[];
  /** The balance is null if only a call to the wallet can give it. */
  knownBalance(wallet: WalletSnapshot): VersionedBalances;
  /** With a `recent` answer of the operator's wallet, that wallet is not asked again. */
  balance(
    owner: BalanceQuery,
    wallet: WalletSnapshot,
    recent?: RecentBalance | null,
  ): Promise<VersionedBalances>;
}

export const BUILT_IN: WalletProvider = {
  walletId: null,
  external: false,
  checkStake(balance, kind, amount) {
    // A payout is never refused, so new bets are refused before a balance can pass 2^53.
    if (kind === 'bet' && balance > MAX_BALANCE) {
      throw new Refusal(
        'limit_exceeded',
        `The balance is over ${MAX_BALANCE}. Withdraw some money to bet again.`,
      );
    }
    checkCovered(balance, amount);
  },
  debitFor: () => null,
  creditsFor: () => [],
  knownBalance: (wallet) => withVersion({ balance: wallet.balance }, wallet),
  balance: (_, wallet) => Promise.resolve(withVersion({ balance: wallet.balance ?? 0 }, wallet)),
};
