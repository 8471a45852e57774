import { createWriteStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import {
  type BookLine,
  type ExportHeader,
  type ExportLine,
  isPartial,
  type Retired,
} from '../../evidence';
import { BooksReader } from '../cross-check/books-reader';
import type { SavedCrossCheck } from '../cross-check/cross-check';
import { Exclusions } from '../cross-check/exclusions';
import { ExportCheck } from '../export-check';
import { fault, type Remarks } from '../findings';
import { type NumberedLine, readHeader, readRounds } from '../input/export-reader';
import { naming } from '../input/files';
import { keptCheckpointOf } from '../input/kept-checkpoint';
import { linesOf } from '../input/lines';
import type { Absence, History } from '../receipts/receipts-check';
import type { AuditContext } from './pass';
import { PATHS, type Query, refusalCodeOf } from './server';
import { keptOf, type State } from './state';

/** Saves the books to disk for `read`, because a paused download would time out. */
export async function withBooks<T>(
  { server, folder }: AuditContext,
  name: string,
  query: Query,
  read: (file: string) => Promise<T>,
): Promise<T> {
  const [path, file] = [`${PATHS.books}/export`, folder.file(`${name}.download`)];
  try {
    await naming(server.nameOf(path), () =>
      pipeline(server.download(path, query), createWriteStream(file)),
    );
    return await read(file);
  } finally {
    await rm(file, { force: true });
  }
}

/** Fetches again what earlier runs read, with proof that it is what they read. */
export class ServerHistory implements History {
  /** False once the server has sent other books than those that were audited. */
  isAsSigned = true;

  constructor(
    private readonly context: AuditContext,
    private readonly state: State,
    private readonly remarks: Remarks,
  ) {}

  get retired(): Retired[] {
    return this.state.trail.books?.retired ?? [];
  }

  /** Gives the saved trail. A state from release 1.1.0 has no exclusions, so they are read from the books. */
  async loadTrail(): Promise<SavedCrossCheck> {
    const { trail } = this.state;
    if (trail.exclusions) return trail;
    const exclusions = new Exclusions();
    await this.readEntries(({ entry }) => exclusions.add(entry));
    return { ...trail, exclusions: exclusions.saved() };
  }

  async readEntries(listener: (line: BookLine) => void): Promise<void> {
    const { context, state, remarks } = this;
    if (state.trail.entries === 0) return;
    await withBooks(context, 'earlier-books', {}, async (file) => {
      const trust = { keys: context.keys, since: keptOf(state, 'books') };
      const books = await BooksReader.open(file, trust, remarks);
      if (isPartial(books.header.filter)) {
        const message = 'the whole books were asked for, and the server sent a part';
        remarks.fail(fault('whole', 'filter', message), { file: 'books' });
      }
      for (let line; (line = await books.next());)
        if (line.index < state.trail.entries) listener(line);
      this.isAsSigned &&= books.isAsSigned;
    });
  }

  async fetchRound(id: string, { checkpoint }: ExportHeader): Promise<ExportLine | Absence> {
    const { server, keys } = this.context;
    const path = `${PATHS.rounds}/export`;
    try {
      return await naming(server.nameOf(path), async () => {
        const lines = linesOf(server.download(path, { roundId: id, sinceSize: checkpoint.size }));
        const trust = { keys, since: keptCheckpointOf(checkpoint.note) };
        const check = new ExportCheck(await readHeader(lines), trust);
        let round: NumberedLine | undefined;
        const keepIfWanted = (line: NumberedLine) => {
          if (line.record.id === id) round = line;
        };
        let cause: string | undefined;
        for await (const { message } of check.findingsIn(readRounds(lines), keepIfWanted))
          cause ??= message;
        if (cause) return { proof: `the server sent one that does not verify (${cause})` };
        if (!round) return { proof: 'the server answered as if it had' };
        return round.index < checkpoint.size ? round : {};
      });
    } catch (error) {
      const code = refusalCodeOf(error);
      if (code === 'not_found')
        return { proof: 'the server signed for it, and now denies that it exists' };
      if (code === 'not_sealed') return {};
      throw error;
    }
  }
}
