import {
  type BookLine,
  type ExportHeader,
  isSelective,
  leafHashOf,
  mismatch,
  mismatchesInEntry,
} from '../../evidence';
import { UsageError } from '../../infra/common';
import { nodeHashes } from '../../infra/crypto';
import type { Fault, Remarks, Where } from '../findings';
import { readEntries, readHeader } from '../input/export-reader';
import { naming, reading } from '../input/files';
import { CutShort, type Line, linesOf } from '../input/lines';
import { CheckpointCheck, type Trust } from '../log/log-reader';

export type NumberedEntry = BookLine & { number: number };

/** Gives the books' well-formed entries one by one, and holds them all against their checkpoint. */
export class BooksReader {
  /** False once the lines are found not to be what the key signed. */
  isAsSigned = true;
  private readonly signed: CheckpointCheck;
  private readonly entries: AsyncGenerator<NumberedEntry, void>;
  private listener: ((line: BookLine) => void) | undefined;

  private constructor(
    private readonly file: string,
    readonly header: ExportHeader,
    lines: AsyncGenerator<Line, void>,
    trust: Trust,
    private readonly remarks: Remarks,
  ) {
    this.signed = new CheckpointCheck(header, trust, 'books');
    this.entries = this.checked(lines);
  }

  static open(file: string, trust: Trust, remarks: Remarks): Promise<BooksReader> {
    return reading(file, async (source) => {
      const lines = linesOf(source);
      const header = await readHeader(lines, 'books');
      if (isSelective(header.filter))
        throw new UsageError('the books take no filter but fromIndex');
      return new BooksReader(file, header, lines, trust, remarks);
    });
  }

  onEntry(listener: (line: BookLine) => void): void {
    this.listener = listener;
  }

  /** Undefined at the end. */
  async next(): Promise<NumberedEntry | undefined> {
    return (await naming(this.file, () => this.entries.next())).value ?? undefined;
  }

  private async *checked(lines: AsyncGenerator<Line, void>): AsyncGenerator<NumberedEntry, void> {
    this.report(this.signed.checkHeader());
    let cutAt: string | undefined;
    try {
      for await (const line of readEntries(lines)) {
        const malformed = mismatchesInEntry(line.entry).map((each) => mismatch('books', each));
        this.report(
          [...this.signed.checkLeaf(line, leafHashOf(nodeHashes, line.entry)), ...malformed],
          line,
        );
        if (malformed.length > 0) continue;
        this.listener?.(line);
        yield line;
      }
    } catch (error) {
      if (!(error instanceof CutShort)) throw error;
      cutAt = error.message;
    }
    this.report(this.signed.checkEnd(cutAt));
  }

  private report(faults: Iterable<Fault>, line?: NumberedEntry): void {
    for (const found of faults) {
      if (found.check !== 'books' && found.check !== 'witnesses') this.isAsSigned = false;
      const check =
        found.check === 'witnesses' || found.check === 'consistency' ? found.check : 'books';
      this.remarks.fail({ ...found, check }, line ? whereInBooks(line) : { file: 'books' });
    }
  }
}

export const whereInBooks = ({ number, index }: NumberedEntry): Where => ({
  file: 'books',
  line: number,
  index,
});
