import { setTimeout as sleep } from 'node:timers/promises';
import { type Call, type DebitCall, rollbackOf } from '../protocol';
import { closingOf, creditOf } from './calls';
import type { CheckRun } from './check-run';

const ATTEMPTS = 3;
const PAUSE_MS = 200;

/** Returns the balance, or null if every attempt failed. */
async function sendUntilDone(check: CheckRun, call: Call): Promise<number | null> {
  for (let attempt = 1; ; attempt++) {
    const answer = await check.send(call);
    if (answer.result === 'done') return answer.balance;
    if (attempt === ATTEMPTS) return null;
    await sleep(PAUSE_MS);
  }
}

/** Does what a server would do: resends or rolls back unconfirmed calls, and refunds open rounds. */
async function closeRounds(check: CheckRun): Promise<void> {
  const sent = [...check.sent.values()];
  const calls = sent.map(({ call }) => call);
  const open = new Map<string, [DebitCall, ...DebitCall[]]>();
  for (const { call, isDone } of sent) {
    if (call.type !== 'debit') {
      if (!isDone) await sendUntilDone(check, call);
      continue;
    }
    const { transactionId, roundId } = call;
    if (calls.some((each) => each.type === 'rollback' && each.debitId === transactionId)) continue;
    if (!isDone) await sendUntilDone(check, rollbackOf(call));
    else if (!calls.some((each) => each.type === 'credit' && each.roundId === roundId)) {
      const earlier = open.get(roundId);
      open.set(roundId, earlier ? [...earlier, call] : [call]);
    }
  }
  for (const debits of open.values()) {
    const stakes = debits.flatMap(({ wagers = [] }) => wagers);
    await sendUntilDone(check, closingOf(debits, stakes, 'refund'));
  }
}

/**
 * Tries to restore the opening balance after a case, and returns the balance that results.
 * The difference is won or lost in one more round, since a wallet may refuse a credit with no bet.
 */
export async function restore(check: CheckRun): Promise<number | null> {
  await closeRounds(check);
  const enquiry: Call = { type: 'balance', ...check.account };
  const balance = await sendUntilDone(check, enquiry);
  if (balance === null || balance === check.opening) return balance;

  // The credit is never 0, which some wallets wrongly refuse.
  const surplus = balance - check.opening;
  const bet = check.bet(Math.max(surplus, 0) + 1);
  if ((await sendUntilDone(check, bet)) !== null)
    await sendUntilDone(check, creditOf(bet, bet.amount - surplus));
  else {
    await sendUntilDone(check, rollbackOf(bet));
    // The balance was too low for any bet.
    if (surplus < 0) await sendUntilDone(check, creditOf(bet, -surplus));
  }
  return sendUntilDone(check, enquiry);
}
