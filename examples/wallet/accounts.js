// The money side of a wallet, in memory. A real one does each call in one database transaction,
// with a unique index on `transactionId` and a lock on the player's balance.

const refusal = (status, code, more) => ({ status, body: { code, ...more } });
const accountOf = ({ playerId, currency }) => `${currency} ${playerId}`;

/** This casino keeps side bets out of bonus play. */
const BONUS_WAGERS = ['main', 'insurance'];

const sum = (amounts) => amounts.reduce((total, amount) => total + amount, 0);

class Accounts {
  /** A balance includes the bonus money. */
  balances = new Map();
  bonusBalances = new Map();
  /** By `transactionId`, refusals included. */
  firstAnswers = new Map();
  /** By `transactionId`: the amounts that a rollback can still return. */
  taken = new Map();
  /** By `transactionId`: the part of each debit that was bonus money. */
  bonusTaken = new Map();
  /** The ids of debits that were rolled back, whether or not they ever came. */
  cancelled = new Set();
  /** The references of sessions that have ended at the casino. They stop debits, and nothing else. */
  expired = new Set();
  movements = 0;

  /** Every player starts with these in every currency. Without `openingBonus`, no answer mentions bonus money. */
  constructor(openingBalance, openingBonus) {
    this.openingBalance = openingBalance;
    this.openingBonus = openingBonus;
  }

  /** Gives `{ status, body }` for a call whose signature has been verified. */
  answer(call) {
    if (call.type === 'balance') return { status: 200, body: this.shownTo(call) };
    const answer = this.firstAnswers.get(call.transactionId) ?? this[call.type](call);
    this.firstAnswers.set(call.transactionId, answer);
    return answer;
  }

  /** A bet of only a free chip has an `amount` of 0, and needs nothing special. */
  debit(call) {
    if (this.cancelled.has(call.transactionId)) return refusal(409, 'rolled_back');
    if (this.expired.has(call.reference))
      return refusal(422, 'wallet_session_expired', { message: 'Please log in again.' });
    if (!this.covers(call)) return refusal(422, 'insufficient_funds', this.shownTo(call));
    const bonus = this.bonusFor(call);
    this.taken.set(call.transactionId, call.amount);
    this.bonusTaken.set(call.transactionId, bonus);
    return this.move(call, -call.amount, -bonus);
  }

  /** The payout has the same share of bonus money as the round's stakes had. */
  credit(call) {
    const { amount, debitIds = [] } = call;
    const staked = sum(debitIds.map((id) => this.taken.get(id) ?? 0));
    const bonusStaked = sum(debitIds.map((id) => this.bonusTaken.get(id) ?? 0));
    return this.move(call, amount, staked > 0 ? Math.floor(amount * (bonusStaked / staked)) : 0);
  }

  /** Returns what the debit took, which is nothing if it was refused or has not arrived. */
  rollback(call) {
    const amount = this.taken.get(call.debitId) ?? 0;
    const bonus = this.bonusTaken.get(call.debitId) ?? 0;
    this.taken.delete(call.debitId);
    this.bonusTaken.delete(call.debitId);
    this.cancelled.add(call.debitId);
    return this.move(call, amount, bonus);
  }

  /** Bonus money is staked first. */
  bonusFor(call) {
    const { wagers = [] } = call;
    const allowed = wagers.filter(({ wager }) => BONUS_WAGERS.includes(wager));
    return Math.min(sum(allowed.map(({ amount }) => amount)), this.bonusBalanceOf(call));
  }

  covers(call) {
    return call.amount - this.bonusFor(call) <= this.balanceOf(call) - this.bonusBalanceOf(call);
  }

  balanceOf(call) {
    return this.balances.get(accountOf(call)) ?? this.openingBalance;
  }

  bonusBalanceOf(call) {
    return this.bonusBalances.get(accountOf(call)) ?? this.openingBonus ?? 0;
  }

  shownTo(call) {
    const balance = this.balanceOf(call);
    return this.openingBonus === undefined
      ? { balance }
      : { balance, bonusBalance: this.bonusBalanceOf(call) };
  }

  /** `bonus` is the part of `amount` that is bonus money. */
  move(call, amount, bonus = 0) {
    this.balances.set(accountOf(call), this.balanceOf(call) + amount);
    this.bonusBalances.set(accountOf(call), this.bonusBalanceOf(call) + bonus);
    const body = { ...this.shownTo(call), walletTransactionId: `tx-${++this.movements}` };
    if ('bonusBalance' in body && call.type !== 'rollback') body.bonusAmount = Math.abs(bonus);
    return { status: 200, body };
  }
}

module.exports = { Accounts, refusal };
