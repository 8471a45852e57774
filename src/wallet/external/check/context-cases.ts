import { type Answer, EXTRAS, rollbackOf } from '../protocol';
import { creditOf, stakeAfter } from './calls';
import { Breach, type Case, got, isTurnedDown, STAKE, type Trial } from './trial';

// A wallet written before calls had a context, ids and messages passes all of these.

const LONGEST_REFERENCE = 'Å"\\ €'.padEnd(1024, 'x');

function noteUnusable(trial: Trial, { unusable = [] }: Answer): void {
  for (const name of unusable)
    trial.notes.add(`its ${name} is left out: it must be ${EXTRAS[name].expected}`);
}

export const CONTEXT_CASES: Case[] = [
  [
    'closes what it took under the longest reference',
    async (trial) => {
      const bet = { ...trial.bet(), reference: LONGEST_REFERENCE };
      const answer = await trial.send(bet);
      if (answer.result === 'done') {
        const double = stakeAfter(bet, 'double');
        await trial.moves(double, -2 * STAKE);
        await trial.moves(rollbackOf(double), -STAKE);
        return trial.moves(creditOf(bet, STAKE), 0);
      }
      if (!isTurnedDown(answer))
        throw new Breach(`expected a balance or a 4xx status, but ${got(answer)}`);
      await trial.stands(0, 'after the debit');
      if (answer.result === 'refused') return;
      trial.notes.add(
        `it ${got(answer)} for a made-up reference of 1024 characters, which is no final refusal`,
      );
      if ((await trial.send(rollbackOf(bet))).result !== 'done')
        trial.notes.add(
          'it refused that debit’s rollback too, which in play would stay owed for good',
        );
    },
  ],
  [
    'tells the balance outside a session',
    (trial) => {
      const { playerId, currency, operatorId } = trial.account;
      return trial.answers({ type: 'balance', playerId, currency, operatorId }, 0);
    },
  ],
  [
    'may give its own id for a call, and a message with a refusal',
    async (trial) => {
      const bet = trial.bet();
      const [first, again] = [await trial.send(bet), await trial.send(bet)];
      if (first.result !== 'done') throw new Breach(`expected a balance, but ${got(first)}`);
      noteUnusable(trial, first);
      const refusal = await trial.send(trial.bet(trial.opening));
      noteUnusable(trial, refusal);
      if (refusal.message)
        trial.notes.add(`a player without the funds is shown its message: ${refusal.message}`);
      if (first.walletTransactionId !== again.walletTransactionId)
        trial.notes.add('a repeat gets another walletTransactionId than its first answer');
      else if (!first.walletTransactionId && !first.unusable)
        trial.notes.add('it gives no walletTransactionId, so the audit will show none');
    },
  ],
];

/** For a wallet that knows its references, given one whose session has ended. */
export const expiryCases = (reference: string): Case[] => [
  [
    'refuses a debit of an ended session',
    async (trial) => {
      const answer = await trial.send({ ...trial.bet(), reference });
      if (answer.result !== 'refused' || answer.code !== 'wallet_session_expired')
        throw new Breach(`expected 422 wallet_session_expired, but ${got(answer)}`);
      await trial.stands(0, 'after the refusal');
    },
  ],
  [
    'takes a credit and a rollback of an ended session',
    async (trial) => {
      const [won, undone] = [trial.bet(), trial.bet()];
      await trial.moves(won, -STAKE);
      await trial.moves(undone, -2 * STAKE);
      await trial.moves({ ...creditOf(won, 2 * STAKE), reference }, 0);
      await trial.moves({ ...rollbackOf(undone), reference }, STAKE);
    },
  ],
];
