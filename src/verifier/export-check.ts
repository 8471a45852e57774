import { toBase64 } from '../evidence/bytes';
import { type ExportFilter, type ExportHeader, isPartial } from '../evidence/export';
import type { RoundRecord } from '../evidence/record';
import { checkRecord } from '../evidence/replay/checks';
import { differs, misfit, REPLAY_CHECKS, show } from '../evidence/replay/discrepancy';
import { nodeHashes } from '../platform/node-hashes';
import type { NumberedLine } from './export-reader';
import { outsideFilter } from './filter';
import { type CheckName, type Fault, fault, type Finding } from './finding';
import { CutShort } from './lines';
import { CheckpointCheck, type Trust } from './checkpoint-check';
import { Seen } from './seen';

export interface Summary {
  verified: boolean;
  /** The signature was checked against a key that the auditor gave, and holds. */
  authenticated: boolean;
  partial: boolean;
  filter: ExportFilter;
  checkpoint: { origin: string; size: number; rootHash: string; verifierKey: string };
  rounds: number;
  checks: { name: CheckName; ok: boolean }[];
}

/** Checks an export a line at a time, and keeps only a few bytes of each round. */
export class ExportCheck {
  private readonly signed: CheckpointCheck;
  private readonly partial: boolean;
  private readonly seen = { id: new Seen(), serverSeed: new Seen() };
  private readonly failed = new Set<CheckName>();
  private rounds = 0;
  private nextIndex = 0;

  constructor(
    private readonly header: ExportHeader,
    private readonly trust: Trust,
  ) {
    this.signed = new CheckpointCheck(header, trust);
    this.partial = isPartial(header.filter);
  }

  async *findingsIn(lines: AsyncIterable<NumberedLine>): AsyncGenerator<Finding> {
    yield* this.locate([...this.signed.ofHeader()]);
    try {
      for await (const line of lines) {
        for (const finding of this.locate([...this.ofLine(line)], line)) yield finding;
      }
    } catch (error) {
      if (!(error instanceof CutShort)) throw error;
      yield* this.locate([fault('lines', 'file', `it is cut short at ${error.message}`)]);
    }
    yield* this.locate([...this.ofCount()]);
    yield* this.locate([...this.signed.ofEnd(!this.failed.has('lines'))]);
  }

  /** Meaningful once the findings have been read to their end. */
  summary(): Summary {
    const { origin, size, root } = this.signed.checkpoint;
    const { verifierKey } = this.header.checkpoint;
    const names: CheckName[] = ['signature', 'lines', 'log'];
    if (this.trust.since) names.push('consistency');
    if (this.partial) names.push('filter');
    names.push('uniqueness', ...REPLAY_CHECKS);
    return {
      verified: this.failed.size === 0,
      authenticated: this.trust.key !== undefined && !this.failed.has('signature'),
      partial: this.partial,
      filter: this.header.filter,
      checkpoint: { origin, size, rootHash: toBase64(root), verifierKey },
      rounds: this.rounds,
      checks: names.map((name) => ({ name, ok: !this.failed.has(name) })),
    };
  }

  private *ofLine(line: NumberedLine): Generator<Fault> {
    this.rounds += 1;
    yield* this.ofOrder(line.index);
    yield* this.signed.ofLine(line);
    if (this.partial) {
      for (const way of outsideFilter(this.header.filter, line.record)) yield misfit('filter', way);
    }
    yield* this.ofRepeats(line.record);
    const { checks, discrepancies } = checkRecord(nodeHashes, line.record);
    // A check that another's discrepancy stopped has not passed either.
    for (const { name, ok } of checks) if (!ok) this.failed.add(name);
    yield* discrepancies;
  }

  private *ofOrder(index: number): Generator<Fault> {
    const expected = this.nextIndex;
    this.nextIndex = index + 1;
    if (index === expected || (this.partial && index > expected)) return;
    const cause = index > expected ? 'lines are missing before it' : 'repeated or out of order';
    const found = this.partial
      ? misfit('lines', { field: 'index', expected: `${expected} or more`, stored: index })
      : differs('lines', 'index', expected, index);
    yield { ...found, message: `${found.message} (${cause})` };
  }

  private *ofRepeats(record: RoundRecord): Generator<Fault> {
    for (const field of ['id', 'serverSeed'] as const) {
      const stored = record[field];
      if (typeof stored !== 'string' || this.seen[field].add(stored.toLowerCase())) continue;
      yield { ...fault('uniqueness', field, `an earlier line has ${show(stored)} too`), stored };
    }
  }

  private *ofCount(): Generator<Fault> {
    const { count } = this.header;
    const { size } = this.signed.checkpoint;
    if (!this.partial && count !== size) yield differs('lines', 'count', size, count);
    if (this.rounds === count) return;
    const message = `the header announces ${count} rounds, and the file holds ${this.rounds}`;
    yield { ...fault('lines', 'count', message), expected: count, stored: this.rounds };
  }

  private locate(faults: Fault[], line?: NumberedLine): Finding[] {
    const roundId = typeof line?.record.id === 'string' ? line.record.id : null;
    return faults.map((found) => {
      this.failed.add(found.check);
      return { line: line?.number ?? null, index: line?.index ?? null, roundId, ...found };
    });
  }
}
