import type { ExportHeader, LogName } from '../../evidence';
import type { ResumeState, SavedCrossCheck } from '../cross-check/cross-check';
import { ExportCheck } from '../export-check';
import type { WitnessPolicy } from '../log/cosignatures';
import type { StartProgress } from '../output/print';
import { ReceiptsCheck } from '../receipts/receipts-check';
import { type AuditContext, fetchLog } from './context';
import { Fingerprints } from './fingerprints';
import { ServerHistory } from './history';
import { SealingCheck } from './sealing-check';
import { keptOf, type State } from './state';
import { HourlySums } from './sums';
import { UncoveredRounds } from './uncovered';
import { VoidAudit } from './voids';
import { waitForWitnesses } from './witnesses';

export interface PassInputs {
  witnesses?: WitnessPolicy;
  /** The file of saved replies. */
  receipts?: string;
  startProgress: StartProgress;
}

const MAX_FAILURES = 10_000;

/** Fetches what is new in both logs since `state`, and makes every check. `sizes` are the logs' sizes when the run began. */
export async function auditNewEntries(
  context: AuditContext,
  inputs: PassInputs,
  state: State,
  sizes: Record<LogName, number>,
) {
  const { server, folder, keys, findings } = context;
  const history = new ServerHistory(context, state);
  const sums = new HourlySums(state.sums, findings);
  const voids = new VoidAudit(state.voids);
  const fingerprints = new Fingerprints(folder.file('fingerprints'), state.printBytes);
  const uncovered = new UncoveredRounds(sizes.rounds);
  const sealing = new SealingCheck(server, findings);
  const receipts =
    inputs.receipts === undefined
      ? undefined
      : await new ReceiptsCheck(keys, findings, history).addFile(inputs.receipts);
  const resumeState: ResumeState = {
    from: await history.loadCrossCheck(),
    onEntry(entry) {
      if (entry.type === 'transfer') sums.addTransfer(entry);
      sealing.addEntry(entry);
    },
    onRound(record, finishedFrom) {
      sums.addRound(record);
      voids.add(record, finishedFrom);
      fingerprints.add(record);
    },
    onUncovered: (line) => uncovered.add(line),
  };

  let { witnesses } = inputs;
  if (witnesses && !(await waitForWitnesses(server, witnesses, sizes, findings)))
    witnesses = undefined;
  const trustFor = (log: LogName) => ({ witnesses, since: keptOf(state, log) });
  // The books are fetched first, so that the round log reaches their last mark.
  const books = await fetchLog(context, 'books', state.trail.entries, trustFor('books'));
  const rounds = await fetchLog(context, 'rounds', state.trail.rounds, trustFor('rounds'));
  const check = new ExportCheck(rounds, { books, receipts, resumeState });
  await check.run(() => findings.keepFirst(MAX_FAILURES), inputs.startProgress);
  findings.keepFirst(MAX_FAILURES);

  const checkpoints = { rounds: rounds.header.checkpoint, books: books.header.checkpoint };
  const { notedRounds } = check.crossCheck;
  // A witness may cosign one log later than the other, so a witnessed round log may be the older of the two.
  if (!witnesses && notedRounds > checkpoints.rounds.size) {
    const message = `the books note ${notedRounds} rounds, and the server sent an older log of ${checkpoints.rounds.size}`;
    findings.fail('whole', 'checkpoint.size', message);
  }
  const crossCheck = check.crossCheck.saved();
  uncovered.judge(crossCheck.rounds, findings);
  await sealing.checkStatus();
  await sealing.checkChanges(state.trail.markedAt, crossCheck.markedAt);
  for (const { index, field } of await fingerprints.findRepeats())
    findings.fail('uniqueness', field, `a new round has the same value as audited round ${index}`);
  voids.judge(findings);
  const hasReports = await sums.close(
    server,
    completeBefore(crossCheck, rounds.header, books.header),
    crossCheck.balances,
  );

  return {
    summary: check.summary(hasReports ? ['reports'] : []),
    audited: { reportsCheckedTo: sums.closedBefore, priced: voids.priced },
    checkpoints,
    /** Stores the fingerprints, and gives the state for the next run. */
    finish: async (): Promise<State> => ({
      ...state,
      verifierKey: checkpoints.rounds.verifierKey,
      notes: { rounds: checkpoints.rounds.note, books: checkpoints.books.note },
      trail: crossCheck,
      sums: sums.saved(),
      voids: voids.saved(),
      printBytes: await fingerprints.save(),
    }),
  };
}

/** Both logs are complete up to their last mark. If nothing follows that mark, they are complete up to their export. */
function completeBefore(
  crossCheck: SavedCrossCheck,
  rounds: ExportHeader,
  books: ExportHeader,
): number {
  const markedAt = Date.parse(crossCheck.markedAt ?? '');
  const endsAtMark =
    crossCheck.rounds === rounds.checkpoint.size && crossCheck.entries === books.checkpoint.size;
  const sealedBefore = Math.min(
    ...[rounds, books].map((header) => Date.parse(header.sealedBefore ?? '')),
  );
  return endsAtMark && sealedBefore > markedAt ? sealedBefore : markedAt;
}
