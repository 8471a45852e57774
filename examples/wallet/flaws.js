// Deliberate mistakes, to show what `ventuno wallet check` catches. Copy none of them.
const { refusal } = require('./accounts');

/** Puts `change(original, ...arguments)` in a method's place. */
function replace(object, method, change) {
  const original = object[method].bind(object);
  object[method] = (...given) => change(original, ...given);
}

const forgetting = (type) => (wallet) =>
  replace(wallet.accounts, 'answer', (answer, call) => {
    if (call.type === type) wallet.accounts.firstAnswers.delete(call.transactionId);
    return answer(call);
  });

/** Each takes a wallet's `{ accounts, gate }` and breaks it. */
const FLAWS = {
  'pays-repeats': forgetting('credit'),
  'charges-repeats': forgetting('debit'),

  'answers-repeats-afresh': ({ accounts }) =>
    replace(accounts, 'answer', (answer, call) =>
      accounts.firstAnswers.has(call.transactionId) ? accounts.move(call, 0) : answer(call),
    ),

  'takes-late-debits': ({ accounts }) =>
    replace(accounts, 'debit', (debit, call) => {
      accounts.cancelled.delete(call.transactionId);
      return debit(call);
    }),

  'refunds-blindly': ({ accounts }) =>
    replace(accounts, 'rollback', (rollback, call) => {
      accounts.taken.set(call.debitId, call.amount);
      return rollback(call);
    }),

  'ignores-rollbacks': ({ accounts }) =>
    replace(accounts, 'rollback', (rollback, call) => {
      accounts.taken.delete(call.debitId);
      return rollback(call);
    }),

  'refuses-zero': ({ accounts }) =>
    replace(accounts, 'credit', (credit, call) =>
      call.amount === 0 ? refusal(400, 'invalid_request') : credit(call),
    ),

  'refuses-free-chips': ({ accounts }) =>
    replace(accounts, 'debit', (debit, call) =>
      call.amount === 0 ? refusal(400, 'invalid_request') : debit(call),
    ),

  'pays-only-live-sessions': ({ accounts }) =>
    replace(accounts, 'credit', (credit, call) =>
      accounts.expired.has(call.reference) ? refusal(400, 'invalid_request') : credit(call),
    ),

  overdraws: ({ accounts }) => replace(accounts, 'covers', () => true),

  'skips-signatures': ({ gate }) => replace(gate, 'isSigned', () => true),

  'trusts-the-path': ({ gate }) =>
    replace(gate, 'isOnItsRoute', (_, call, { path }) => {
      call.type = path.slice(1);
      return ['balance', 'debit', 'credit', 'rollback'].includes(call.type);
    }),
};

module.exports = { FLAWS };
