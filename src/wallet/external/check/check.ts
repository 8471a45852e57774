import { MAX_AMOUNT, PLAY_MONEY, UsageError } from '../../../infra/common';
import type { Endpoint } from '../../../infra/http';
import { type Addressed, send, sign } from '../protocol';
import { CheckRun, got, STAKE, WalletFault } from './check-run';
import { CONTEXT_CASES, expiryCases } from './context-cases';
import { FREE_CHIP_CASES } from './free-chip-cases';
import { MONEY_CASES } from './money-cases';
import { restore } from './restore';
import { SIGNATURE_CASES } from './signature-cases';

export interface CaseResult {
  name: string;
  fault: string | null;
  /** The wallet passes even with a fault in this case. */
  isOptional?: boolean;
  notes: string[];
}

interface Options {
  /** A reference whose session the wallet knows to have ended. */
  expiredReference?: string;
  /** The operator grants free chips, so their cases must pass too. */
  freeChips?: boolean;
  report: (finding: CaseResult) => void;
  signal?: AbortSignal;
}

const MIN_FUNDS = 10 * STAKE;
/** The overdraft case debits one more than the balance, which must still be a valid amount. */
const MAX_FUNDS = MAX_AMOUNT - 1;

/** Runs each case from the same balance, and stops if that balance cannot be restored. */
export async function checkWallet(
  endpoint: Endpoint,
  account: Addressed,
  { expiredReference, freeChips = false, report, signal }: Options,
): Promise<{ passed: boolean; summary: string }> {
  if (account.currency === PLAY_MONEY) {
    throw new UsageError(`${PLAY_MONEY} never uses an operator's wallet. Name a real currency.`);
  }
  const first = await send(sign(endpoint, { type: 'balance', ...account }));
  if (first.result !== 'done') {
    report({ name: 'tells the balance', fault: got(first), notes: [] });
    const summary =
      'No case was run. Check the URL, the secret, the player, the currency and the reference.';
    return { passed: false, summary };
  }
  const opening = first.balance;
  if (opening === null || opening < MIN_FUNDS || opening > MAX_FUNDS) {
    throw new UsageError(
      `The test player needs from ${MIN_FUNDS} to ${MAX_FUNDS} minor units of ${account.currency}, and has ${opening ?? 'more'}.`,
    );
  }

  const ofExpiry = expiredReference ? expiryCases(expiredReference) : {};
  const cases = Object.entries({
    ...MONEY_CASES,
    ...SIGNATURE_CASES,
    ...CONTEXT_CASES,
    ...ofExpiry,
    ...FREE_CHIP_CASES,
  });
  let [passes, excused, runs] = [0, 0, 0];
  let balance: number | null = opening;
  for (const [name, run] of cases) {
    if (signal?.aborted || balance !== opening) break;
    const check = new CheckRun(endpoint, account, opening);
    const fault = await run(check).then(() => null, faultOf);
    const isOptional = !freeChips && name in FREE_CHIP_CASES;
    report({ name, fault, isOptional, notes: [...check.notes] });
    runs += 1;
    if (!fault) passes += 1;
    else if (isOptional) excused += 1;
    balance = await restore(check);
  }

  const left = runs < cases.length ? `, and ${cases.length - runs} were not run` : '';
  const money =
    balance === opening
      ? `The balance is ${opening}, as it was.`
      : `The balance was ${opening} and could not be put back: it is ${balance ?? 'unknown'}.`;
  const passed = passes + excused === cases.length && balance === opening;
  const chips =
    passed && excused > 0
      ? ' The wallet cannot take free chips. It is fine for an operator who grants none.'
      : '';
  return { passed, summary: `${passes} of ${cases.length} cases passed${left}.${chips} ${money}` };
}

function faultOf(error: unknown): string {
  if (error instanceof WalletFault) return error.message;
  throw error;
}
