import { v7 as uuidv7 } from 'uuid';
import { deriveId } from '../../derived-id';
import type { ClosingKind, StakeKind } from '../../ledger-entry.entity';
import {
  type Addressed,
  addressOf,
  type CallWager,
  type CreditCall,
  type DebitCall,
  wagerFieldsOf,
} from '../protocol';

const moneyOf = (wagers: CallWager[]) => ({
  amount: wagers.reduce((sum, { amount }) => sum + amount, 0),
  ...wagerFieldsOf(wagers),
});

/** A bet that opens a round of its own. */
export const betOf = (account: Addressed, wagers: CallWager[]): DebitCall => ({
  type: 'debit',
  sessionId: uuidv7(),
  ...account,
  transactionId: uuidv7(),
  roundId: uuidv7(),
  kind: 'bet',
  ...moneyOf(wagers),
});

/** Another debit in the same round. */
export const stakeAfter = (bet: DebitCall, kind: StakeKind, amount = bet.amount): DebitCall => ({
  ...betOf(addressOf(bet), [{ wager: kind === 'insurance' ? kind : 'main', amount }]),
  roundId: bet.roundId,
  kind,
});

/** The credit that closes the round of these debits. */
export const closingOf = (
  [bet, ...later]: [DebitCall, ...DebitCall[]],
  wagers: CallWager[],
  kind: ClosingKind = 'payout',
): CreditCall => ({
  type: 'credit',
  ...addressOf(bet),
  transactionId: deriveId(bet.roundId, bet.playerId),
  roundId: bet.roundId,
  kind,
  debitIds: [bet, ...later].map(({ transactionId }) => transactionId),
  ...moneyOf(wagers),
});

/** The credit of a round with one main bet. */
export const creditOf = (bet: DebitCall, amount: number, kind?: ClosingKind): CreditCall =>
  closingOf([bet], [{ wager: 'main', amount }], kind);
