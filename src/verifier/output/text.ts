import { type Claim, describeClaim, isSelective } from '../../evidence';
import { printable } from '../../infra/common';
import type { AuditSummary } from '../audit/run';
import { CHECKS } from '../check-names';
import type { Summary } from '../export-check';
import type { Finding, Warning } from '../findings';
import type { ReceiptsSummary } from '../receipts/receipts-check';
import { moneyIn } from './money-text';

const MAX_LISTED = 50;
const FILE_NAMES = { books: 'Books', receipts: 'Receipts' };
const STATES: Record<AuditSummary['state'], string> = {
  moved_on: 'moved on, with dated checkpoints',
  accepted: 'moved on, with the findings recorded as accepted',
  unchanged: 'left as it was, so the next run meets the same findings unless it is given --accept',
};

const counted = (count: number, one: string, many = `${one}s`) =>
  `${count.toLocaleString('en')} ${count === 1 ? one : many}`;

const remarkText = (heading: string, { roundId, check, message }: Finding | Warning) =>
  `${heading}${typeof roundId === 'string' ? `, round ${roundId.slice(0, 64)}` : ''} [${check}] ${message}`;

export function findingText(finding: Finding): string {
  const { file, line } = finding;
  if (file) return remarkText(FILE_NAMES[file] + (line ? `, line ${line}` : ''), finding);
  return remarkText(line ? `Line ${line}` : 'Export', finding);
}

/** `failures` is the number of findings that were printed before the summary. */
export const summaryText = (summary: Summary, failures: number): string =>
  [...summaryLines(summary, failures)].map((line) => `${printable(line)}\n`).join('');

function* summaryLines(summary: Summary, failures: number): Generator<string> {
  const { verdict, filter, checkpoint, unchecked, uncheckedCount, warningCount } = summary;
  yield* warningLines('Warning', summary.warnings);
  yield* warningLines('Not checked', unchecked);
  if (failures + warningCount + uncheckedCount > 0) yield '';
  if (summary.round) yield* [...summary.round.history, ''];
  yield `Log     ${checkpoint.origin}, size ${checkpoint.size}, root ${checkpoint.rootHash}`;
  yield `Key     ${checkpoint.verifierKey}`;
  yield `Export  ${summary.partial ? `the part that matches ${JSON.stringify(filter)}` : 'the whole log'}`;
  yield* crossCheckLines(summary);
  if (summary.receipts) yield* receiptLines(summary.receipts, summary.round?.record.id);
  if (summary.audit) yield* auditLines(summary.audit);
  yield '';
  for (const { name, ok } of summary.checks)
    yield ok ? `  ok      ${name.padEnd(12)} ${CHECKS[name]}` : `  FAILED  ${name}`;
  for (const name of new Set(unchecked.map(({ check }) => check)))
    yield `  UNKNOWN ${name.padEnd(12)} not checked in full, as said above`;
  if (warningCount > 0) yield `  read    ${counted(warningCount, 'warning')}, above`;
  yield '';
  const rounds = counted(summary.rounds, 'round');
  yield {
    verified: `Verified: ${rounds}.`,
    incomplete: `INCOMPLETE: nothing failed in ${rounds}, but ${counted(uncheckedCount, 'thing')} could not be checked.`,
    failed: `NOT VERIFIED: ${counted(failures, 'discrepancy', 'discrepancies')} in an export of ${rounds}.`,
  }[verdict];
  if (!summary.authenticated) yield 'The signer is not authenticated.';
  if (isSelective(filter) && verdict !== 'failed')
    yield 'A partial export proves that these rounds are in the log, not that none was left out.';
}

function* warningLines(heading: string, warnings: Warning[]): Generator<string> {
  for (const kind of new Set(warnings.map(({ check }) => check))) {
    const all = warnings.filter(({ check }) => check === kind);
    for (const warning of all.slice(0, MAX_LISTED)) yield remarkText(heading, warning);
    if (all.length > MAX_LISTED)
      yield `${heading} [${kind}] and ${all.length - MAX_LISTED} more, which --json lists`;
  }
}

function* crossCheckLines({ roundsWithoutClientSeed, books }: Summary): Generator<string> {
  if (roundsWithoutClientSeed > 0)
    yield `Seeds   ${counted(roundsWithoutClientSeed, 'round')} without a client seed, where the host could have chosen the cards`;
  if (books) {
    const begun = books.upgradedAt ? `, begun by the upgrade of ${books.upgradedAt}` : '';
    yield `Books   ${counted(books.size, 'entry', 'entries')}${begun}, which cover ${counted(books.coveredRounds, 'round')}`;
    for (const currency of new Set(books.balances?.map((wallet) => wallet.currency))) {
      const wallets = books.balances?.filter((wallet) => wallet.currency === currency) ?? [];
      const total = wallets.reduce((sum, { balance }) => sum + BigInt(balance), 0n);
      yield `        ${moneyIn(currency)(total)} in ${counted(wallets.length, 'built-in wallet')}, open stakes included`;
    }
  }
}

function* receiptLines(receipts: ReceiptsSummary, shownRoundId?: string): Generator<string> {
  const { count, agreed, notCovered } = receipts;
  yield `Replies ${counted(count, 'receipt')}: ${agreed} confirmed by the logs, ${notCovered} not covered`;
  const isShown = ({ roundId }: Claim) => Number(roundId === shownRoundId);
  const claims = receipts.claims.toSorted((a, b) => isShown(b) - isShown(a));
  for (const claim of claims.slice(0, MAX_LISTED))
    yield `        round ${claim.roundId}: ${describeClaim(claim, moneyIn(claim.currency))}`;
  if (claims.length > MAX_LISTED)
    yield `        ${claims.length - MAX_LISTED} more, which --json lists`;
}

function* auditLines({ reportsCheckedTo, priced, state }: AuditSummary): Generator<string> {
  for (const round of priced.slice(0, MAX_LISTED)) {
    const money = moneyIn(round.currency);
    yield `Priced  round ${round.roundId}, ${round.how}: by the chart it would have paid ${money(round.wouldHavePaid)} on ${money(round.wouldHaveStaked)}`;
  }
  if (priced.length > MAX_LISTED)
    yield `Priced  ${priced.length - MAX_LISTED} more, which --json lists`;
  yield `Reports ${reportsCheckedTo ? `compared with the logs up to ${reportsCheckedTo}` : 'not checked'}`;
  yield `State   ${STATES[state]}`;
}
