import { type ExportHeader, isPartial } from '../../evidence';

/** A log is sealed a little out of order, and a command is dated a little before it commits. */
const DISORDER_MS = 60_000;
const COMMIT_MS = 2000;

/** Decides whether an export must contain a round or a transfer, or may just be too old for it. */
export class Coverage {
  private newestStart = -Infinity;
  private newestEnd = -Infinity;

  /** An audit asks the server for whatever its export lacks. */
  constructor(private readonly hasWholeLog: boolean) {}

  add(endedAt: string, startedAt?: string): void {
    this.newestEnd = Math.max(this.newestEnd, Date.parse(endedAt));
    if (startedAt) this.newestStart = Math.max(this.newestStart, Date.parse(startedAt));
  }

  /** Whether nothing up to the export's end can have been left out. */
  isWhole({ filter }: ExportHeader): boolean {
    return this.hasWholeLog || !isPartial(filter);
  }

  /** The header's `sealedBefore` is not signed, so the times in the logs overrule it. */
  mustHold(endedAt: string, header: ExportHeader, markedAt: string | null): boolean {
    const claimed = Date.parse(header.sealedBefore ?? '');
    const cutOffs = [
      this.newestEnd - DISORDER_MS,
      Date.parse(markedAt ?? '') - COMMIT_MS,
      Math.min(claimed, Math.max(this.newestStart, claimed - COMMIT_MS)),
      Number.isNaN(claimed) ? this.newestStart - COMMIT_MS : -Infinity,
    ];
    return this.isWhole(header) && cutOffs.some((cutOff) => Date.parse(endedAt) < cutOff);
  }
}
