import { type ExportHeader, isPartial } from '../../evidence/export';

/** A log is sealed a little out of order, and a command is dated a little before it commits. */
const DISORDER_MS = 60_000;
const COMMIT_MS = 2000;

/** Tells what a whole export must hold from what may be later than it. */
export class Coverage {
  private newestStart = -Infinity;
  private newestEnd = -Infinity;

  add(startedAt: string, endedAt = startedAt): void {
    this.newestStart = Math.max(this.newestStart, Date.parse(startedAt));
    this.newestEnd = Math.max(this.newestEnd, Date.parse(endedAt));
  }

  /** The header's word is not signed, so it can excuse no more than the last minute. */
  mustHold(endedAt: string, { sealedBefore, filter }: ExportHeader): boolean {
    if (isPartial(filter)) return false;
    const claimed = Date.parse(sealedBefore ?? '');
    const byHeader = Number.isNaN(claimed)
      ? this.newestStart
      : Math.min(claimed, Math.max(this.newestStart, claimed - COMMIT_MS));
    return Date.parse(endedAt) < Math.max(this.newestEnd - DISORDER_MS, byHeader);
  }
}
