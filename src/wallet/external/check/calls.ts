import { v7 as uuidv7 } from 'uuid';
import type { ClosingKind, StakeKind } from '../../ledger-entry.entity';
import type { Account, CreditCall, DebitCall } from '../protocol';

/** A bet that opens a round of its own. */
export const betOf = (account: Account, amount: number): DebitCall => ({
  type: 'debit',
  ...account,
  transactionId: uuidv7(),
  roundId: uuidv7(),
  sessionId: uuidv7(),
  kind: 'bet',
  amount,
});

/** Another debit of the same amount in the same round. */
export const stakeAfter = (bet: DebitCall, kind: StakeKind): DebitCall => ({
  ...bet,
  transactionId: uuidv7(),
  kind,
});

export const creditOf = (
  { playerId, currency, roundId }: DebitCall,
  amount: number,
  kind: ClosingKind = 'payout',
): CreditCall => ({
  type: 'credit',
  playerId,
  currency,
  transactionId: uuidv7(),
  roundId,
  kind,
  amount,
});
