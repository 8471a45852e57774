import { type Acceptance, type Answer, BONUSES, EXTRAS, rollbackOf } from '../protocol';
import { creditOf, stakeAfter } from './calls';
import { type Cases, type CheckRun, got, isTurnedDown, STAKE, WalletFault } from './check-run';

// These test optional fields, so a wallet that was written for 1.0.0 passes them too.

const LONGEST_REFERENCE = 'Å"\\ €'.padEnd(1024, 'x');

function noteUnusable(check: CheckRun, { unusable = [] }: Answer): void {
  for (const name of unusable)
    check.notes.add(
      `its ${name} is left out: it must be ${{ ...EXTRAS, ...BONUSES }[name].expected}`,
    );
}

export const CONTEXT_CASES: Cases = {
  'closes what it took under the longest reference': async (check) => {
    const bet = { ...check.bet(), reference: LONGEST_REFERENCE };
    const answer = await check.send(bet);
    if (answer.result === 'done') {
      const double = stakeAfter(bet, 'double');
      await check.expectMove(double, -2 * STAKE);
      await check.expectMove(rollbackOf(double), -STAKE);
      return check.expectMove(creditOf(bet, STAKE), 0);
    }
    if (!isTurnedDown(answer))
      throw new WalletFault(`expected a balance or a 4xx status, but ${got(answer)}`);
    await check.expectBalance(0, 'after the debit');
    if (answer.result === 'refused') return;
    check.notes.add(
      `it ${got(answer)} for a made-up reference of 1024 characters, which is no final refusal`,
    );
    if ((await check.send(rollbackOf(bet))).result !== 'done')
      check.notes.add(
        'it also refused that debit’s rollback. In play, the rollback would stay owed forever',
      );
  },
  'tells the balance outside a session': (check) => {
    const { playerId, currency, operatorId } = check.account;
    return check.expectAnswer({ type: 'balance', playerId, currency, operatorId }, 0);
  },
  'may give its own id for a call, and a message with a refusal': async (check) => {
    const bet = check.bet();
    const [first, again] = [await check.send(bet), await check.send(bet)];
    if (first.result !== 'done') throw new WalletFault(`expected a balance, but ${got(first)}`);
    noteUnusable(check, first);
    const refusal = await check.send(check.bet(check.opening));
    noteUnusable(check, refusal);
    if (refusal.message)
      check.notes.add(`a player without the funds is shown its message: ${refusal.message}`);
    if (first.walletTransactionId !== again.walletTransactionId)
      check.notes.add('a repeated call gets a different walletTransactionId');
    else if (!first.walletTransactionId && !first.unusable)
      check.notes.add('it gives no walletTransactionId, so the audit will show none');
  },
  'may tell bonus money from cash': async (check) => {
    const bet = check.bet();
    const enquiry = { type: 'balance' as const, ...check.account };
    const answers: Acceptance[] = [];
    for (const call of [enquiry, bet, creditOf(bet, STAKE)]) {
      const answer = await check.send(call);
      if (answer.result !== 'done') throw new WalletFault(`expected a balance, but ${got(answer)}`);
      noteUnusable(check, {
        ...answer,
        unusable: answer.unusable?.filter((name) => name in BONUSES),
      });
      answers.push(answer);
    }
    if (answers.some(({ balance, bonusBalance = 0 }) => bonusBalance > (balance ?? Infinity)))
      check.notes.add(
        'its bonusBalance is more than its balance, which must include the bonus money',
      );
    if (new Set(answers.map(({ bonusBalance }) => bonusBalance === undefined)).size > 1)
      check.notes.add(
        'only some of its answers have a bonusBalance, so players will see that amount come and go',
      );
    const [before, after] = answers;
    if (
      after?.bonusAmount === undefined &&
      (after?.bonusBalance ?? Infinity) < (before?.bonusBalance ?? 0)
    )
      check.notes.add(
        'it takes bonus money without a bonusAmount, so reports will count that stake as cash',
      );
  },
};

/** For a wallet that checks references. The session of `reference` must have ended. */
export const expiryCases = (reference: string): Cases => ({
  'refuses a debit of an ended session': async (check) => {
    const answer = await check.send({ ...check.bet(), reference });
    if (answer.result !== 'refused' || answer.code !== 'wallet_session_expired')
      throw new WalletFault(`expected 422 wallet_session_expired, but ${got(answer)}`);
    await check.expectBalance(0, 'after the refusal');
  },
  'takes a credit and a rollback of an ended session': async (check) => {
    const [won, undone] = [check.bet(), check.bet()];
    await check.expectMove(won, -STAKE);
    await check.expectMove(undone, -2 * STAKE);
    await check.expectMove({ ...creditOf(won, 2 * STAKE), reference }, 0);
    await check.expectMove({ ...rollbackOf(undone), reference }, STAKE);
  },
});
