import { v7 as uuidv7 } from 'uuid';
import { deriveId } from '../../derived-id';
import type { ClosingKind, StakeKind } from '../../ledger-entry.entity';
import { type Addressed, addressOf, type CreditCall, type DebitCall } from '../protocol';

/** A bet that opens a round of its own. */
export const betOf = (account: Addressed, amount: number): DebitCall => ({
  type: 'debit',
  sessionId: uuidv7(),
  ...account,
  transactionId: uuidv7(),
  roundId: uuidv7(),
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
  bet: DebitCall,
  amount: number,
  kind: ClosingKind = 'payout',
): CreditCall => ({
  type: 'credit',
  ...addressOf(bet),
  transactionId: deriveId(bet.roundId, bet.playerId),
  roundId: bet.roundId,
  kind,
  amount,
});
