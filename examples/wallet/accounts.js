// The money side of a wallet, in memory. A real one does each call in one database transaction,
// with a unique index on `transactionId` and a lock on the player's balance.

const refusal = (status, code, more) => ({ status, body: { code, ...more } });
const accountOf = ({ playerId, currency }) => `${currency} ${playerId}`;

class Accounts {
  balances = new Map();
  /** By `transactionId`, refusals included. */
  firstAnswers = new Map();
  /** By `transactionId`: the amounts that a rollback can still return. */
  taken = new Map();
  /** The ids of debits that were rolled back, whether or not they ever came. */
  cancelled = new Set();
  /** The references of sessions that have ended at the casino. They stop debits, and nothing else. */
  expired = new Set();
  movements = 0;

  /** Every player starts with `openingBalance` in every currency. */
  constructor(openingBalance) {
    this.openingBalance = openingBalance;
  }

  /** Gives `{ status, body }` for a call whose signature has been verified. */
  answer(call) {
    if (call.type === 'balance') return { status: 200, body: { balance: this.balanceOf(call) } };
    const answer = this.firstAnswers.get(call.transactionId) ?? this[call.type](call);
    this.firstAnswers.set(call.transactionId, answer);
    return answer;
  }

  debit(call) {
    if (this.cancelled.has(call.transactionId)) return refusal(409, 'rolled_back');
    if (this.expired.has(call.reference))
      return refusal(422, 'wallet_session_expired', { message: 'Please log in again.' });
    if (!this.covers(call))
      return refusal(422, 'insufficient_funds', { balance: this.balanceOf(call) });
    this.taken.set(call.transactionId, call.amount);
    return this.move(call, -call.amount);
  }

  credit(call) {
    return this.move(call, call.amount);
  }

  /** Returns what the debit took, which is nothing if it was refused or has not arrived. */
  rollback(call) {
    const amount = this.taken.get(call.debitId) ?? 0;
    this.taken.delete(call.debitId);
    this.cancelled.add(call.debitId);
    return this.move(call, amount);
  }

  covers(call) {
    return call.amount <= this.balanceOf(call);
  }

  balanceOf(call) {
    return this.balances.get(accountOf(call)) ?? this.openingBalance;
  }

  move(call, amount) {
    const balance = this.balanceOf(call) + amount;
    this.balances.set(accountOf(call), balance);
    return { status: 200, body: { balance, walletTransactionId: `tx-${++this.movements}` } };
  }
}

module.exports = { Accounts, refusal };
