import { STAKE_KINDS } from '../../ledger-entry.entity';
import { type Call, type DebitCall, rollbackOf } from '../protocol';
import { betOf, closingOf, creditOf, stakeAfter } from './calls';
import { type Cases, type CheckRun, got, STAKE, WalletFault } from './check-run';

const AT_ONCE = 5;

async function placeBet(check: CheckRun): Promise<DebitCall> {
  const bet = check.bet();
  await check.expectMove(bet, -STAKE);
  return bet;
}

/** Another debit comes between, so that the first answer is no longer the present balance. */
async function expectOnce(check: CheckRun, call: Call, change: number): Promise<void> {
  await check.expectMove(call, change);
  await check.expectMove(check.bet(1), change - 1);
  const what = `the repeated ${call.type}`;
  await check.send(call);
  await check.expectBalance(change - 1, `after ${what}`);
  await check.expectAnswer(call, change, `from ${what}, as in its first answer`);
}

async function expectOverdraftRefused(check: CheckRun): Promise<DebitCall> {
  const debit = check.bet(check.opening + 1);
  const answer = await check.send(debit);
  if (answer.result !== 'refused' || answer.code !== 'insufficient_funds') {
    throw new WalletFault(
      `expected 422 insufficient_funds for a debit of ${debit.amount}, but ${got(answer)}`,
    );
  }
  await check.expectBalance(0, 'after the refusal');
  return debit;
}

const ROUNDS: Cases = {
  'takes a bet and pays a win': async (check) =>
    check.expectMove(creditOf(await placeBet(check), 2 * STAKE), STAKE),
  'takes a credit of 0 for a loss': async (check) =>
    check.expectMove(creditOf(await placeBet(check), 0), -STAKE),
  'refunds a void round': async (check) =>
    check.expectMove(creditOf(await placeBet(check), STAKE, 'refund'), 0),
  'takes a side bet, and pays a round of two debits': async (check) => {
    const bet = betOf(check.account, [
      { wager: 'main', amount: STAKE },
      { wager: 'pair', amount: STAKE },
    ]);
    const double = stakeAfter(bet, 'double', STAKE);
    await check.expectMove(bet, -2 * STAKE);
    await check.expectMove(double, -3 * STAKE);
    await check.expectMove(
      closingOf(
        [bet, double],
        [
          { wager: 'main', amount: 4 * STAKE },
          { wager: 'pair', amount: 0 },
        ],
      ),
      STAKE,
    );
  },
  'takes every kind of stake in one round, and two of one kind': async (check) => {
    const bet = await placeBet(check);
    const kinds = [...STAKE_KINDS.filter((kind) => kind !== 'bet'), 'double' as const];
    for (const [index, kind] of kinds.entries()) {
      await check.expectMove(stakeAfter(bet, kind), -(index + 2) * STAKE);
    }
  },
};

const FUNDS: Cases = {
  'takes a bet of the whole balance': (check) =>
    check.expectMove(check.bet(check.opening), -check.opening),
  'refuses an overdraft': expectOverdraftRefused,
  'lets only one of several debits at once have the same money': async (check) => {
    const most = Math.floor(check.opening / 2) + 1;
    await Promise.all(Array.from({ length: AT_ONCE }, () => check.send(check.bet(most))));
    await check.expectBalance(-most, `after ${AT_ONCE} debits of ${most} at once`);
  },
};

const REPEATS: Cases = {
  'takes a repeated debit once': (check) => expectOnce(check, check.bet(), -STAKE),
  'pays a repeated credit once': async (check) =>
    expectOnce(check, creditOf(await placeBet(check), 2 * STAKE), STAKE),
  'returns a repeated rollback once': async (check) =>
    expectOnce(check, rollbackOf(await placeBet(check)), 0),
  'pays once when copies of a credit arrive together': async (check) => {
    const credit = creditOf(await placeBet(check), 2 * STAKE);
    await Promise.all(Array.from({ length: AT_ONCE }, () => check.send(credit)));
    await check.expectBalance(STAKE, `after ${AT_ONCE} copies at once`);
  },
};

const ROLLBACKS: Cases = {
  'rolls a debit back, and takes a new one in the same round': async (check) => {
    const bet = await placeBet(check);
    await check.expectMove(rollbackOf(bet), 0);
    await check.expectMove(stakeAfter(bet, 'bet'), -STAKE);
  },
  'rolls a debit back after its round was credited': async (check) => {
    const bet = await placeBet(check);
    const double = stakeAfter(bet, 'double');
    await check.expectMove(double, -2 * STAKE);
    await check.expectMove(creditOf(bet, STAKE), -STAKE);
    await check.expectMove(rollbackOf(double), 0);
  },
  'moves nothing for the rollback of a debit that it never saw': (check) =>
    check.expectMove(rollbackOf(check.bet()), 0),
  'moves nothing for the rollback of a debit that it refused': async (check) =>
    check.expectMove(rollbackOf(await expectOverdraftRefused(check)), 0),
  'refuses a debit that arrives after its rollback': async (check) => {
    const bet = check.bet();
    await check.expectMove(rollbackOf(bet), 0);
    await check.expectRefusal(bet, 'the debit');
    await check.expectBalance(0, 'after the debit');
  },
  'keeps nothing when a debit and its rollback arrive together': async (check) => {
    const bet = check.bet();
    const rollback = rollbackOf(bet);
    await Promise.all([check.send(bet), check.send(rollback)]);
    // The wallet may fail the call that lost the race. A server would then send the rollback again.
    await check.send(rollback);
    await check.expectBalance(0, 'after both');
  },
};

export const MONEY_CASES = { ...ROUNDS, ...FUNDS, ...REPEATS, ...ROLLBACKS };
