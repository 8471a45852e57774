import { STAKE_KINDS } from '../../ledger-entry.entity';
import { type Call, type DebitCall, rollbackOf } from '../protocol';
import { creditOf, stakeAfter } from './calls';
import { Breach, type Case, got, STAKE, type Trial } from './trial';

const AT_ONCE = 5;

async function placed(trial: Trial): Promise<DebitCall> {
  const bet = trial.bet();
  await trial.moves(bet, -STAKE);
  return bet;
}

/** Another debit comes between, so that the first answer is no longer the present balance. */
async function repeats(trial: Trial, call: Call, change: number): Promise<void> {
  await trial.moves(call, change);
  await trial.moves(trial.bet(1), change - 1);
  const what = `the repeated ${call.type}`;
  await trial.send(call);
  await trial.stands(change - 1, `after ${what}`);
  await trial.answers(call, change, `from ${what}, as in its first answer`);
}

async function overdraws(trial: Trial): Promise<DebitCall> {
  const debit = trial.bet(trial.opening + 1);
  const answer = await trial.send(debit);
  if (answer.result !== 'refused' || answer.code !== 'insufficient_funds') {
    throw new Breach(
      `expected 422 insufficient_funds for a debit of ${debit.amount}, but ${got(answer)}`,
    );
  }
  await trial.stands(0, 'after the refusal');
  return debit;
}

const ROUNDS: Case[] = [
  [
    'takes a bet and pays a win',
    async (trial) => trial.moves(creditOf(await placed(trial), 2 * STAKE), STAKE),
  ],
  [
    'takes a credit of 0 for a loss',
    async (trial) => trial.moves(creditOf(await placed(trial), 0), -STAKE),
  ],
  [
    'refunds a void round',
    async (trial) => trial.moves(creditOf(await placed(trial), STAKE, 'refund'), 0),
  ],
  [
    'takes every kind of stake in one round, and two of one kind',
    async (trial) => {
      const bet = await placed(trial);
      const kinds = [...STAKE_KINDS.filter((kind) => kind !== 'bet'), 'double' as const];
      for (const [index, kind] of kinds.entries()) {
        await trial.moves(stakeAfter(bet, kind), -(index + 2) * STAKE);
      }
    },
  ],
];

const FUNDS: Case[] = [
  [
    'takes a bet of the whole balance',
    (trial) => trial.moves(trial.bet(trial.opening), -trial.opening),
  ],
  ['refuses an overdraft', overdraws],
  [
    'lets only one of several debits at once have the same money',
    async (trial) => {
      const most = Math.floor(trial.opening / 2) + 1;
      await Promise.all(Array.from({ length: AT_ONCE }, () => trial.send(trial.bet(most))));
      await trial.stands(-most, `after ${AT_ONCE} debits of ${most} at once`);
    },
  ],
];

const REPEATS: Case[] = [
  ['takes a repeated debit once', (trial) => repeats(trial, trial.bet(), -STAKE)],
  [
    'pays a repeated credit once',
    async (trial) => repeats(trial, creditOf(await placed(trial), 2 * STAKE), STAKE),
  ],
  [
    'returns a repeated rollback once',
    async (trial) => repeats(trial, rollbackOf(await placed(trial)), 0),
  ],
  [
    'pays once when copies of a credit arrive together',
    async (trial) => {
      const credit = creditOf(await placed(trial), 2 * STAKE);
      await Promise.all(Array.from({ length: AT_ONCE }, () => trial.send(credit)));
      await trial.stands(STAKE, `after ${AT_ONCE} copies at once`);
    },
  ],
];

const ROLLBACKS: Case[] = [
  [
    'rolls a debit back, and takes a new one in the same round',
    async (trial) => {
      const bet = await placed(trial);
      await trial.moves(rollbackOf(bet), 0);
      await trial.moves(stakeAfter(bet, 'bet'), -STAKE);
    },
  ],
  [
    'rolls a debit back after its round was credited',
    async (trial) => {
      const bet = await placed(trial);
      const double = stakeAfter(bet, 'double');
      await trial.moves(double, -2 * STAKE);
      await trial.moves(creditOf(bet, STAKE), -STAKE);
      await trial.moves(rollbackOf(double), 0);
    },
  ],
  [
    'moves nothing for the rollback of a debit that it never saw',
    (trial) => trial.moves(rollbackOf(trial.bet()), 0),
  ],
  [
    'moves nothing for the rollback of a debit that it refused',
    async (trial) => trial.moves(rollbackOf(await overdraws(trial)), 0),
  ],
  [
    'refuses a debit that arrives after its rollback',
    async (trial) => {
      const bet = trial.bet();
      await trial.moves(rollbackOf(bet), 0);
      await trial.refuses(bet, 'the debit');
      await trial.stands(0, 'after the debit');
    },
  ],
  [
    'keeps nothing when a debit and its rollback arrive together',
    async (trial) => {
      const bet = trial.bet();
      const rollback = rollbackOf(bet);
      await Promise.all([trial.send(bet), trial.send(rollback)]);
      // The wallet may fail the one that lost the race, and a server would send this one again.
      await trial.send(rollback);
      await trial.stands(0, 'after both');
    },
  ],
];

export const MONEY_CASES = [...ROUNDS, ...FUNDS, ...REPEATS, ...ROLLBACKS];
