import type { ExportLine } from '../../evidence';
import type { Findings } from '../findings';

/** An honest sealer marks the books every minute. */
const MAX_UNMARKED_MS = 3_600_000;
/** This allows for a mark that is late, and for clocks that differ. */
const RECENT_MS = 300_000;

/** The rounds past the books' last mark, which the next run reads again. */
export class UncoveredRounds {
  private readonly startedAt = Date.now();
  private firstEnd = Infinity;
  private lastEnd = -Infinity;
  private hasOverdue = false;

  constructor(private readonly sizeAtStart: number) {}

  add({ index, record }: ExportLine): void {
    const endedAt = Date.parse(record.endedAt);
    this.firstEnd = Math.min(this.firstEnd, endedAt);
    this.lastEnd = Math.max(this.lastEnd, endedAt);
    // Play goes on while an audit fetches, and those rounds belong to the next run.
    const isNew = index >= this.sizeAtStart || Math.abs(this.startedAt - endedAt) < RECENT_MS;
    this.hasOverdue ||= !isNew;
  }

  judge(coveredRounds: number, findings: Findings): void {
    const cause = `have not noted the round log past its first ${coveredRounds} rounds`;
    if (this.lastEnd - this.firstEnd > MAX_UNMARKED_MS)
      findings.fail('books', 'rounds', `the books ${cause}`);
    else if (this.hasOverdue)
      findings.skip('books', `The books ${cause}. The next run reads the rest.`);
  }
}
