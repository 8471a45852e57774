import { MAX_AMOUNT, PLAY_MONEY } from '../../../platform/money';
import { UsageError } from '../../../platform/usage-error';
import { type Account, type Endpoint, send, sign } from '../protocol';
import { MONEY_CASES } from './money-cases';
import { restore } from './restore';
import { SIGNATURE_CASES } from './signature-cases';
import { Breach, got, STAKE, Trial } from './trial';

export interface Finding {
  name: string;
  fault: string | null;
}

interface Watcher {
  report: (finding: Finding) => void;
  signal?: AbortSignal;
}

const CASES = [...MONEY_CASES, ...SIGNATURE_CASES];

const MIN_FUNDS = 10 * STAKE;
/** The overdraft is one more than the balance, and must still be an amount. */
const MAX_FUNDS = MAX_AMOUNT - 1;

/** Runs each case from the same balance, and stops if that cannot be put back. */
export async function checkWallet(
  endpoint: Endpoint,
  account: Account,
  { report, signal }: Watcher,
): Promise<{ passed: boolean; summary: string }> {
  if (account.currency === PLAY_MONEY) {
    throw new UsageError(`${PLAY_MONEY} never uses an operator's wallet. Name a real currency.`);
  }
  const first = await send(sign(endpoint, { type: 'balance', ...account }));
  if (first.result !== 'done') {
    report({ name: 'tells the balance', fault: got(first) });
    const summary = 'No case was run. Check the URL, the secret, the player and the currency.';
    return { passed: false, summary };
  }
  const opening = first.balance;
  if (opening < MIN_FUNDS || opening > MAX_FUNDS) {
    throw new UsageError(
      `The test player needs from ${MIN_FUNDS} to ${MAX_FUNDS} minor units of ${account.currency}, and has ${opening}.`,
    );
  }

  let [passes, runs] = [0, 0];
  let balance: number | null = opening;
  for (const [name, run] of CASES) {
    if (signal?.aborted || balance !== opening) break;
    const trial = new Trial(endpoint, account, opening);
    const fault = await run(trial).then(() => null, faultOf);
    report({ name, fault });
    runs += 1;
    if (!fault) passes += 1;
    balance = await restore(trial);
  }

  const left = runs < CASES.length ? `, and ${CASES.length - runs} were not run` : '';
  const money =
    balance === opening
      ? `The balance is ${opening}, as it was.`
      : `The balance was ${opening} and could not be put back: it is ${balance ?? 'unknown'}.`;
  return {
    passed: passes === CASES.length && balance === opening,
    summary: `${passes} of ${CASES.length} cases passed${left}. ${money}`,
  };
}

function faultOf(error: unknown): string {
  if (error instanceof Breach) return error.message;
  throw error;
}
