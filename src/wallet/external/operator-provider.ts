import { v7 as uuidv7 } from 'uuid';
import type { Keyring } from '../../infra/crypto';
import { NO_BALANCE, withVersion } from '../balance-version';
import type { ClosingKind } from '../ledger-entry.entity';
import type { WalletProvider } from '../wallet-provider';
import type { BalancesService } from './balances.service';
import type { WalletAddress } from './operator-wallet.entity';
import { addressOf, wagerFieldsOf } from './protocol';
import { CALL_MAC } from './wallet-call.entity';

/** An operator's own wallet. It accepts or refuses a stake by its answer to the debit. */
export const operatorProvider = (
  walletId: string,
  balances: BalancesService,
  keyring: Keyring,
  address?: WalletAddress,
): WalletProvider => ({
  walletId,
  external: true,
  checkStake: () => undefined,
  debitFor: (stake) =>
    keyring.signed(CALL_MAC, {
      operatorId: stake.operatorId,
      walletId,
      address,
      earlierStakes: stake.earlierStakes,
      call: {
        type: 'debit' as const,
        ...addressOf(stake),
        transactionId: uuidv7(),
        roundId: stake.roundId,
        kind: stake.kind,
        amount: stake.amount,
        ...wagerFieldsOf(stake.wagers),
      },
    }),
  creditsFor: (closings, detailsOf) =>
    closings.map(({ operatorId, playerId, currency, id, roundId, kind, amount }) => {
      const { wagers, debitIds, ...context } = detailsOf(playerId);
      return keyring.signed(CALL_MAC, {
        operatorId,
        walletId,
        address,
        call: {
          type: 'credit' as const,
          ...addressOf({ operatorId, playerId, currency, ...context }),
          transactionId: id,
          roundId: roundId as string,
          kind: kind as ClosingKind,
          amount,
          debitIds,
          ...wagerFieldsOf(wagers),
        },
      });
    }),
  knownBalance: () => NO_BALANCE,
  // A balance that is asked for is at least as new as the read before the question.
  balance: async (owner, wallet, recent) =>
    recent
      ? withVersion(recent, wallet, recent.answeredAt)
      : withVersion(await balances.ask(walletId, owner), wallet, Date.parse(wallet.now)),
});
