import { isSelective, type LogName, show, type SignedCheckpoint } from '../../evidence';
import { BooksReader } from '../cross-check/books-reader';
import type { ResumeState } from '../cross-check/cross-check';
import { ExportCheck, type Summary } from '../export-check';
import { type CheckName, fault, type Finding, Remarks } from '../findings';
import { readHeader, readRounds } from '../input/export-reader';
import { naming, reading } from '../input/files';
import { linesOf } from '../input/lines';
import { readReplies } from '../input/replies';
import type { WitnessPolicy } from '../log/cosignatures';
import { findingsWithProgress, type StartProgress } from '../output/print';
import { ReceiptsCheck } from '../receipts/receipts-check';
import type { TrustedKey } from '../trust';
import { Fingerprints } from './fingerprints';
import { ServerHistory, withBooks } from './history';
import { type AuditedServer, PATHS } from './server';
import { keptOf, type State, type StateFolder } from './state';
import type { AuditSummary } from './summary';
import { Sums } from './sums';
import { Uncovered } from './uncovered';
import { Unsealed } from './unsealed';
import { Voids } from './voids';
import { waitForWitnesses } from './witnesses';

export interface AuditContext {
  server: AuditedServer;
  folder: StateFolder;
  keys: TrustedKey[];
  witnesses?: WitnessPolicy;
  /** The file of saved replies. */
  receipts?: string;
  startProgress: StartProgress;
}

export interface AuditPass {
  findings: Finding[];
  /** Both exports are what was asked for and what the key signed, so that a state can be built on them. */
  isSound: boolean;
  summary: Omit<Summary, 'audit'> & { audit: Omit<AuditSummary, 'state'> };
  checkpoints: Record<LogName, SignedCheckpoint>;
  /** Stores the fingerprints, and gives the state to go on from. */
  finish(): Promise<State>;
}

const UNSOUND: CheckName[] = ['signature', 'lines', 'log', 'whole', 'consistency'];

const MAX_FINDINGS = 10_000;

/** What a run has made ready before it downloads the new parts of the logs. */
interface Preparation {
  remarks: Remarks;
  history: ServerHistory;
  uncovered: Uncovered;
  receipts?: ReceiptsCheck;
}

/** Fetches what is new since `saved` in both logs, and makes every check on it. `sizes` are theirs as the run began. */
export async function auditNewEntries(
  asked: AuditContext,
  saved: State,
  sizes: Record<LogName, number>,
): Promise<AuditPass> {
  const { server, keys, witnesses } = asked;
  const remarks = new Remarks();
  const history = new ServerHistory(asked, saved, remarks);
  const uncovered = new Uncovered(sizes.rounds);
  const receipts =
    asked.receipts === undefined
      ? undefined
      : await reading(asked.receipts, (source) =>
          new ReceiptsCheck(keys, remarks, history).addAll(readReplies(source)),
        );
  const state = { ...saved, trail: await history.loadTrail() };
  const isWitnessed = witnesses && (await waitForWitnesses(server, witnesses, sizes, remarks));
  const context = { ...asked, witnesses: isWitnessed ? witnesses : undefined };
  // The books come first, so that the round log reaches their last mark.
  return withBooks(context, 'books', queryFor(context, state, 'books'), (file) =>
    checkBoth(context, state, file, { remarks, history, uncovered, receipts }),
  );
}

const queryFor = ({ witnesses }: AuditContext, { trail }: State, log: LogName) => ({
  fromIndex: log === 'books' ? trail.entries : trail.rounds,
  witnessed: witnesses && true,
});

async function checkBoth(
  context: AuditContext,
  state: State,
  booksFile: string,
  { remarks, history, uncovered, receipts }: Preparation,
): Promise<AuditPass> {
  const { server, folder, keys, witnesses, startProgress } = context;
  const sums = new Sums(state.sums, remarks);
  const voids = new Voids(state.voids);
  const fingerprints = new Fingerprints(folder.file('fingerprints'), state.printBytes);
  const unsealed = new Unsealed(server, remarks);
  const resumeState: ResumeState = {
    from: state.trail,
    onEntry(entry) {
      if (entry.type === 'transfer') sums.addTransfer(entry);
      unsealed.addEntry(entry);
    },
    onRound(record, finishedFrom) {
      sums.addRound(record);
      voids.add(record, finishedFrom);
      fingerprints.add(record);
    },
    onUncovered: (line) => uncovered.add(line),
  };
  const books = await BooksReader.open(
    booksFile,
    { keys, witnesses, since: keptOf(state, 'books') },
    remarks,
  );

  const findings: Finding[] = [];
  const path = `${PATHS.rounds}/export`;
  const { header, check } = await naming(server.nameOf(path), async () => {
    const lines = linesOf(server.download(path, queryFor(context, state, 'rounds')));
    const header = await readHeader(lines);
    const check = new ExportCheck(
      header,
      { keys, witnesses, since: keptOf(state, 'rounds') },
      { remarks, books, receipts, resumeState },
    );
    for await (const finding of findingsWithProgress(
      check,
      readRounds(lines),
      startProgress(header.count, 'rounds'),
    )) {
      if (findings.length < MAX_FINDINGS) findings.push(finding);
    }
    return { header, check };
  });

  const trail = check.crossCheck.saved();
  for (const [{ filter }, asked, file] of [
    [header, state.trail.rounds],
    [books.header, state.trail.entries, 'books'],
  ] as const) {
    if (!isSelective(filter) && (filter.fromIndex ?? 0) === asked) continue;
    remarks.fail(
      fault(
        'whole',
        'filter',
        `all from index ${asked} was asked for, and the server sent ${show(filter)}`,
      ),
      { file },
    );
  }
  // The books were fetched first. A witness may be later with one log than with the other.
  if (!witnesses && check.crossCheck.notedRounds > header.checkpoint.size) {
    const message = `the books note ${check.crossCheck.notedRounds} rounds, and the server sent an older log of ${header.checkpoint.size}`;
    remarks.fail(fault('whole', 'checkpoint.size', message));
  }
  const markedAt = Date.parse(trail.markedAt ?? '');
  const isLevel =
    trail.rounds === header.checkpoint.size && trail.entries === books.header.checkpoint.size;
  uncovered.judge(trail.rounds, remarks);
  await unsealed.checkStatus();
  await unsealed.checkChanges(state.trail.markedAt, trail.markedAt);
  for (const { index, field } of await naming(folder.file('fingerprints'), () =>
    fingerprints.findRepeats(),
  )) {
    remarks.fail(
      fault(
        'uniqueness',
        field,
        `a new round repeats that of the round audited as number ${index}`,
      ),
    );
  }
  voids.judge(remarks);
  const levelAt = Math.min(
    ...[header, books.header].map(({ sealedBefore = '' }) => Date.parse(sealedBefore)),
  );
  const hasReports = await sums.close(
    server,
    isLevel && levelAt > markedAt ? levelAt : markedAt,
    trail.balances,
  );

  const summary = check.summary(hasReports ? ['reports'] : []);
  const checkpoints = { rounds: header.checkpoint, books: books.header.checkpoint };
  return {
    findings: [...findings, ...remarks.take()],
    isSound:
      books.isAsSigned && history.isAsSigned && !UNSOUND.some((name) => remarks.failed.has(name)),
    summary: { ...summary, audit: { reportsCheckedTo: sums.closedBefore, priced: voids.priced } },
    checkpoints,
    finish: async () => ({
      ...state,
      verifierKey: header.checkpoint.verifierKey,
      notes: { rounds: checkpoints.rounds.note, books: checkpoints.books.note },
      trail,
      sums: sums.saved(),
      voids: voids.saved(),
      printBytes: await fingerprints.save(),
    }),
  };
}
