import { type BookEntry, show } from '../../evidence';
import { type Fields, isObject } from '../../game/engine';
import type { Findings } from '../findings';
import type { AuditedServer } from './server';

/** An honest server seals within a second, and calls itself degraded after this long. */
const MAX_LAG_SECONDS = 30;
/** A change is dated before it commits, so the last changes before a mark may follow that mark in the books. */
const COMMIT_MS = 10_000;

export const objectsIn = (list: unknown): Fields[] => [list].flat().filter(isObject);

/** Finds what the server has, but its logs lack. The server's answers need no proof, because they can only count against the host. */
export class SealingCheck {
  private readonly sealedChanges = new Set<string>();

  constructor(
    private readonly server: AuditedServer,
    private readonly findings: Findings,
  ) {}

  addEntry(entry: BookEntry): void {
    if (entry.type === 'change') this.sealedChanges.add(entry.id);
  }

  async checkStatus(): Promise<void> {
    const { sealingLagSeconds, alarms } = await this.server.json('/audit/status');
    const lag = Math.round(Number(sealingLagSeconds));
    if (lag > MAX_LAG_SECONDS)
      this.findings.skip('log', `The server has not sealed what happened in the last ${lag} s.`);
    for (const { kind, id, detail } of objectsIn(alarms)) {
      if (kind === 'sums_unlike_rows') continue;
      const message = `The server keeps something out of its logs: ${show(kind)} ${show(id)}, ${show(detail)}.`;
      this.findings.skip('log', message);
    }
  }

  /** If an exclusion never reached the books, no stake could be checked against it. `from` and `to` are the times of two marks. */
  async checkChanges(from: string | null, to: string | null): Promise<void> {
    const [start, end] = [from ? Date.parse(from) + 1 : 0, Date.parse(to ?? '') - COMMIT_MS];
    if (!(end > start)) return;
    const query = {
      from: new Date(start).toISOString(),
      to: new Date(end).toISOString(),
      limit: 200,
    };
    let cursor: string | undefined;
    do {
      const { items, nextCursor } = await this.server.json('/audit/changes', { ...query, cursor });
      for (const { id, action, subjectId, at } of objectsIn(items)) {
        if (this.sealedChanges.has(String(id))) continue;
        const message = `The books lack the change ${show(action)} of ${show(subjectId)} at ${show(at)}.`;
        this.findings.skip('books', message);
      }
      cursor = typeof nextCursor === 'string' ? nextCursor : undefined;
    } while (cursor);
  }
}
