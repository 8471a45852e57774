import { createWriteStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { type LogName, parseNote, type SignedCheckpoint } from '../../evidence/checkpoint';
import { isSelective } from '../../evidence/export';
import { show } from '../../evidence/replay/discrepancy';
import { ExportCheck, type Summary } from '../export-check';
import { readHeader, readRounds } from '../export-reader';
import { naming } from '../files';
import { type CheckName, fault, type Finding, Remarks } from '../finding';
import type { KeptCheckpoint } from '../kept-checkpoint';
import { linesOf } from '../lines';
import type { TrustedKey } from '../options';
import { findingsWithProgress, type StartProgress } from '../output';
import type { SavedReply } from '../receipts/replies';
import { BooksReader } from '../trail/books-reader';
import type { Sequel } from '../trail/trail';
import type { WitnessPolicy } from '../witness-check';
import { Prints } from './prints';
import { AuditedServer } from './server';
import { type State, StateFolder } from './state';
import type { AuditSummary } from './summary';
import { Sums } from './sums';
import { Voids } from './voids';

export interface Engagement {
  server: AuditedServer;
  folder: StateFolder;
  keys: TrustedKey[];
  witnesses?: WitnessPolicy;
  receipts?: SavedReply[];
  startProgress: StartProgress;
}

export interface Pass {
  findings: Finding[];
  /** Both exports are what was asked for and what the key signed, so that a state can be built on them. */
  isSound: boolean;
  summary: Omit<Summary, 'audit'> & { audit: Omit<AuditSummary, 'state'> };
  checkpoints: Record<LogName, SignedCheckpoint>;
  /** Stores the fingerprints, and gives the state to go on from. */
  finish(): Promise<State>;
}

export const PATHS: Record<LogName, string> = { rounds: '/audit', books: '/audit/books' };

const UNSOUND: CheckName[] = ['signature', 'lines', 'log', 'whole', 'consistency'];

const MAX_FINDINGS = 10_000;
/** An honest sealer marks the books every minute. */
const MAX_UNMARKED_MS = 3_600_000;

/** Fetches what is new since `state` in both logs, and makes every check on it. */
export async function passOver(engagement: Engagement, state: State): Promise<Pass> {
  const { server, folder } = engagement;
  // The books first, so that the round log reaches their last mark. A file waits, as a download would not.
  const file = folder.file('books.download');
  try {
    await naming(server.nameOf(`${PATHS.books}/export`), () =>
      pipeline(exportOf(engagement, state, 'books'), createWriteStream(file)),
    );
    return await checkBoth(engagement, state, file);
  } finally {
    await rm(file, { force: true });
  }
}

const exportOf = ({ server, witnesses }: Engagement, { trail }: State, log: LogName) =>
  server.download(`${PATHS[log]}/export`, {
    fromIndex: log === 'books' ? trail.entries : trail.rounds,
    witnessed: witnesses && true,
  });

export function keptOf({ notes }: State, log: LogName): KeptCheckpoint | undefined {
  const note = notes[log] ?? '';
  const checkpoint = parseNote(note);
  return checkpoint ? { ...checkpoint, note } : undefined;
}

async function checkBoth(engagement: Engagement, state: State, booksFile: string): Promise<Pass> {
  const { server, folder, keys, witnesses, receipts, startProgress } = engagement;
  const remarks = new Remarks();
  const sums = new Sums(state.sums, remarks);
  const voids = new Voids(state.voids);
  const prints = new Prints(folder.file('fingerprints'), state.printBytes);
  const unmarked = { from: Infinity, to: -Infinity };
  const sequel: Sequel = {
    from: state.trail,
    onEntry: (entry) => entry.type === 'transfer' && sums.addTransfer(entry),
    onRound(record, finishedFrom) {
      sums.addRound(record);
      voids.add(record, finishedFrom);
      prints.add(record);
    },
    onUncovered({ endedAt }) {
      unmarked.from = Math.min(unmarked.from, Date.parse(endedAt));
      unmarked.to = Math.max(unmarked.to, Date.parse(endedAt));
    },
  };
  const books = await BooksReader.open(
    booksFile,
    { keys, witnesses, since: keptOf(state, 'books') },
    remarks,
  );

  const findings: Finding[] = [];
  const { header, check } = await naming(server.nameOf(`${PATHS.rounds}/export`), async () => {
    const lines = linesOf(exportOf(engagement, state, 'rounds'));
    const header = await readHeader(lines);
    const check = new ExportCheck(
      header,
      { keys, witnesses, since: keptOf(state, 'rounds') },
      { remarks, books, receipts, sequel },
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

  const trail = check.trail.saved();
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
  if (!witnesses && check.trail.notedRounds > header.checkpoint.size) {
    const message = `the books note ${check.trail.notedRounds} rounds, and the server sent an older log of ${header.checkpoint.size}`;
    remarks.fail(fault('whole', 'checkpoint.size', message));
  }
  const markedAt = Date.parse(trail.markedAt ?? '');
  const isLevel =
    trail.rounds === header.checkpoint.size && trail.entries === books.header.checkpoint.size;
  if (unmarked.to - unmarked.from > MAX_UNMARKED_MS) {
    remarks.fail(
      fault(
        'books',
        'rounds',
        `the books have not noted the round log past its first ${trail.rounds} rounds`,
      ),
    );
  }
  for (const { index, field } of await naming(folder.file('fingerprints'), () =>
    prints.repeats(),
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
  const hasReports = await sums.close(server, isLevel && levelAt > markedAt ? levelAt : markedAt);

  const summary = check.summary();
  if (hasReports && !remarks.failed.has('reports'))
    summary.checks.push({ name: 'reports', ok: true });
  const checkpoints = { rounds: header.checkpoint, books: books.header.checkpoint };
  return {
    findings: [...findings, ...remarks.take()],
    isSound: books.isAsSigned && !UNSOUND.some((name) => remarks.failed.has(name)),
    summary: { ...summary, audit: { reportsCheckedTo: sums.closedBefore, priced: voids.priced } },
    checkpoints,
    finish: async () => ({
      ...state,
      verifierKey: header.checkpoint.verifierKey,
      notes: { rounds: checkpoints.rounds.note, books: checkpoints.books.note },
      trail,
      sums: sums.saved(),
      voids: voids.saved(),
      printBytes: await prints.save(),
    }),
  };
}
