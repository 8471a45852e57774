import type { BookLine, ExportHeader, ExportLine, Retired } from '../../evidence';
import type { SavedCrossCheck } from '../cross-check/cross-check';
import { Exclusions } from '../cross-check/exclusions';
import { Grants } from '../cross-check/grants';
import { ExportCheck } from '../export-check';
import { Findings } from '../findings';
import { keptCheckpointOf } from '../input/kept-checkpoint';
import { LogReader, readEntries } from '../log/log-reader';
import type { Absence, History } from '../receipts/receipts-check';
import { type AuditContext, fetchLog } from './context';
import { PATHS, refusalCodeOf } from './server';
import { keptOf, type State } from './state';

/** Fetches again what earlier runs read, and checks that the server still sends the same. */
export class ServerHistory implements History {
  constructor(
    private readonly context: AuditContext,
    private readonly state: State,
  ) {}

  get retired(): Retired[] {
    return this.state.trail.books?.retired ?? [];
  }

  /** A state from release 1.1.0 has no exclusions or grants, so they are read from the books. */
  async loadCrossCheck(): Promise<SavedCrossCheck> {
    const { trail } = this.state;
    if (trail.exclusions && trail.grants) return trail;
    const [exclusions, grants] = [new Exclusions(), new Grants(this.context.findings)];
    for await (const { entry } of this.fetchEntries()) {
      exclusions.add(entry);
      grants.add(entry);
    }
    return { ...trail, exclusions: exclusions.saved(), grants: grants.saved() };
  }

  async *fetchEntries(): AsyncGenerator<BookLine> {
    const { context, state } = this;
    if (state.trail.entries === 0) return;
    const books = await fetchLog(context, 'books', 0, { since: keptOf(state, 'books') });
    for await (const line of readEntries(books)) if (line.index < state.trail.entries) yield line;
  }

  async fetchRound(id: string, { checkpoint }: ExportHeader): Promise<ExportLine | Absence> {
    const { server, keys } = this.context;
    const path = `${PATHS.rounds}/export`;
    const chunks = server.download(path, { roundId: id, sinceSize: checkpoint.size });
    const trust = { keys, since: keptCheckpointOf(checkpoint.note) };
    const findings = new Findings();
    let round: ExportLine | undefined;
    try {
      const log = await LogReader.open('rounds', server.nameOf(path), chunks, trust, findings);
      await new ExportCheck(log).run((line) => {
        if (line.record.id === id) round = line;
        findings.keepFirst(1);
      });
    } catch (error) {
      const code = refusalCodeOf(error);
      if (code === 'not_sealed') return {};
      if (code !== 'not_found') throw error;
      return { proof: 'the server signed for it, and now denies that it exists' };
    }
    const [failure] = findings.failures;
    if (failure) return { proof: `the server sent one that does not verify (${failure.message})` };
    if (!round) return { proof: 'the server answered as if it had' };
    return round.index < checkpoint.size ? round : {};
  }
}
