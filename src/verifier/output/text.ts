import { isSelective, type RoundRecord } from '../../evidence';
import { printable } from '../../infra/common';
import { auditInWords } from '../audit/summary';
import type { Summary } from '../export-check';
import type { CheckName, Finding, Warning } from '../findings';
import { handHistoryOf } from './hand-history';
import { moneyIn } from './money-text';

/** Text for standard output. Findings are printed as they come, so none is kept or left out. */
export interface Report {
  finding(finding: Finding): string;
  end(summary: Summary, round: RoundRecord | undefined): string;
  /** The input could not be used. */
  abort(message: string): string;
}

export class JsonReport implements Report {
  private hasBegun = false;

  finding(finding: Finding): string {
    // The comma leads, so that each finding ends its line and the progress bar has its own.
    const before = this.hasBegun ? ',' : '{"discrepancies":[';
    this.hasBegun = true;
    return `${before}${printable(JSON.stringify(finding))}\n`;
  }

  end(summary: Summary, record: RoundRecord | undefined): string {
    return this.close({ ...summary, round: record && { record, history: handHistoryOf(record) } });
  }

  abort(error: string): string {
    return this.close({ verified: false, error });
  }

  private close(fields: object): string {
    const before = this.hasBegun ? '' : '{"discrepancies":[';
    return `${before}],${printable(JSON.stringify(fields)).slice(1)}\n`;
  }
}

const MEANINGS: Record<CheckName, string> = {
  signature: 'the checkpoint is signed',
  lines: 'every announced line is there, once and in order',
  log: 'the signed log holds these very records',
  consistency: 'the log extends the kept checkpoint',
  filter: "every round matches the export's filter",
  uniqueness: 'no round id or server seed is repeated',
  whole: 'the export is the whole log',
  witnesses: 'enough witnesses have cosigned',
  books: 'the signed books hold these very entries, and note this log',
  terms: "every round's rules and terms are those of a logged table version",
  balances: 'transfers and rounds give the balances that the books state',
  gaps: 'no gap between rounds is unexplained',
  clocks: 'no early timeout is unexplained',
  exclusions: 'no stake was taken during an exclusion, and no bet during a closing',
  software: 'no server failed its self-check',
  receipts: 'every receipt is authentic, and none is contradicted',
  reports: "the server's reports for closed hours agree with the logs",
  commitment: 'every seed has the hash committed to',
  cards: 'every card follows from the seeds',
  actions: 'every bet and decision was allowed',
  payouts: 'every payout follows from the rules',
};

const counted = (count: number, one: string, many: string) =>
  `${count.toLocaleString('en')} ${count === 1 ? one : many}`;

export class TextReport implements Report {
  private findings = 0;

  finding({ file, line, roundId, check, message }: Finding): string {
    this.findings += 1;
    const round = roundId === null ? '' : `, round ${roundId.slice(0, 64)}`;
    const name = { books: 'Books', receipts: 'Receipts' }[file ?? 'books'];
    const where = file
      ? `${name}${line === null ? '' : `, line ${line}`}`
      : line === null
        ? 'Export'
        : `Line ${line}`;
    return `${printable(`${where}${round} [${check}] ${message}`)}\n`;
  }

  end(summary: Summary, round: RoundRecord | undefined): string {
    const { verdict, partial, filter, checkpoint, checks, unchecked, uncheckedCount } = summary;
    const rounds = counted(summary.rounds, 'round', 'rounds');
    const lines = [
      ...listed('Warning', summary.warnings),
      ...listed('Not checked', unchecked),
      ...(this.findings + summary.warningCount + uncheckedCount > 0 ? [''] : []),
      ...(round ? [...handHistoryOf(round), ''] : []),
      `Log     ${checkpoint.origin}, size ${checkpoint.size}, root ${checkpoint.rootHash}`,
      `Key     ${checkpoint.verifierKey}`,
      `Export  ${partial ? `the part that matches ${JSON.stringify(filter)}` : 'the whole log'}`,
      ...besideOf(summary),
      ...(summary.audit ? auditInWords(summary.audit) : []),
      '',
      ...checks.map(({ name, ok }) =>
        ok ? `  ok      ${name.padEnd(12)} ${MEANINGS[name]}` : `  FAILED  ${name}`,
      ),
      ...[...new Set(unchecked.map(({ check }) => check))].map(
        (name) => `  UNKNOWN ${name.padEnd(12)} not checked in full, as said above`,
      ),
      ...(summary.warningCount > 0
        ? [`  read    ${counted(summary.warningCount, 'warning', 'warnings')}, above`]
        : []),
      '',
      {
        verified: `Verified: ${rounds}.`,
        incomplete: `INCOMPLETE: nothing failed in ${rounds}, but ${counted(uncheckedCount, 'thing', 'things')} could not be checked.`,
        failed: `NOT VERIFIED: ${counted(this.findings, 'discrepancy', 'discrepancies')} in an export of ${rounds}.`,
      }[verdict],
      ...limitsOf(summary),
    ];
    return lines.map((line) => `${printable(line)}\n`).join('');
  }

  abort(): string {
    return '';
  }
}

const WARNINGS_OF_A_KIND = 50;

function* listed(heading: string, warnings: Warning[]): Generator<string> {
  for (const kind of new Set(warnings.map(({ check }) => check))) {
    const all = warnings.filter(({ check }) => check === kind);
    for (const { roundId, message } of all.slice(0, WARNINGS_OF_A_KIND)) {
      yield `${heading}${roundId === null ? '' : `, round ${roundId.slice(0, 64)}`} [${kind}] ${message}`;
    }
    if (all.length > WARNINGS_OF_A_KIND)
      yield `${heading} [${kind}] and ${all.length - WARNINGS_OF_A_KIND} more, which --json lists`;
  }
}

function* besideOf({ roundsWithoutClientSeed, books, receipts }: Summary): Generator<string> {
  if (roundsWithoutClientSeed > 0) {
    yield `Seeds   ${counted(roundsWithoutClientSeed, 'round', 'rounds')} without a client seed, where the host could have chosen the cards`;
  }
  if (books) {
    const begun = books.upgradedAt ? `, begun by the upgrade of ${books.upgradedAt}` : '';
    yield `Books   ${counted(books.size, 'entry', 'entries')}${begun}, which cover ${counted(books.coveredRounds, 'round', 'rounds')}`;
    for (const currency of new Set(books.balances?.map((wallet) => wallet.currency))) {
      const wallets = books.balances?.filter((wallet) => wallet.currency === currency) ?? [];
      const total = wallets.reduce((sum, { balance }) => sum + BigInt(balance), 0n);
      yield `        ${moneyIn(currency)(total)} in ${counted(wallets.length, 'built-in wallet', 'built-in wallets')}, open stakes included`;
    }
  }
  if (receipts) {
    yield `Told    ${counted(receipts.count, 'receipt', 'receipts')}: ${receipts.agreed} in the logs as told, ${receipts.notCovered} not covered`;
  }
}

function* limitsOf({ verdict, authenticated, filter }: Summary): Generator<string> {
  if (!authenticated) yield 'The signer is not authenticated.';
  if (isSelective(filter) && verdict !== 'failed') {
    yield 'A partial export proves that these rounds are in the log, not that none was left out.';
  }
}
