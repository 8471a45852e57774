import { couldFinishFrom, earlyTimeoutsIn, IDLE_SECONDS_TO_FINISH } from '../../evidence';
import { type Fault, fault, type Remarks, type Where, whereIs } from '../findings';
import type { NumberedLine } from '../input/export-reader';
import type { BooksState } from './books-state';
import type { Gap } from './chain';
import type { Breach } from './exclusions';

/** Gaps, early timeouts and forbidden stakes. One that the books should have explained, and do not, is a failure. */
export class Anomalies {
  constructor(
    private readonly books: BooksState,
    private readonly remarks: Remarks,
    /** How many rounds the books speak for, so far. */
    private readonly covered: () => number,
  ) {}

  /** The first event that an operator's finish played, if the books claim one and it can be true. */
  checkFinish(line: NumberedLine): number | undefined {
    const { id, events } = line.record;
    const fromSeq = this.books.finishes.get(id);
    if (fromSeq === undefined || couldFinishFrom(events, fromSeq)) return fromSeq;
    const message = `the books say that it was finished from here, but no turn had been idle for ${IDLE_SECONDS_TO_FINISH} s`;
    this.remarks.fail(fault('clocks', `events[${fromSeq}]`, message), whereIs(line));
    return undefined;
  }

  checkClocks(line: NumberedLine, finishedFrom: number): void {
    const { id, events, terms } = line.record;
    const hasClockStepped = this.books.clockSteps.delete(id);
    for (const { seq, waitedSeconds, allowedSeconds } of earlyTimeoutsIn(events, terms)) {
      if (seq >= finishedFrom) continue;
      const message = `time was called after ${waitedSeconds} s, and the table allows ${allowedSeconds}`;
      const found = fault('clocks', `events[${seq}].at`, message);
      if (hasClockStepped)
        this.remarks.warn(
          'clocks',
          `${found.message}; the books say that the clock had stepped back`,
          id,
        );
      else this.judge(found, whereIs(line), this.books.isBeforeUpgrade(events[seq]?.at ?? ''));
    }
  }

  reportGap({ line, hash, startedAt, before }: Gap): void {
    const left = before
      ? `round ${before.roundId} before it committed to ${before.next}`
      : 'no round before it committed to that';
    const message = `it was dealt from ${hash}, but ${left}: a round may have been dropped`;
    const isOld =
      this.books.isBeforeUpgrade(startedAt) || this.books.wasRecoveredSince(before?.endedAt ?? '');
    this.judge(fault('gaps', 'serverSeedHash', message), line, isOld);
  }

  reportBreach({ found, at, mayBeRace }: Breach, line: NumberedLine): void {
    if (mayBeRace) {
      const message = `${found.message}; the bet may have been under way when play closed`;
      this.remarks.warn(found.check, message, line.record.id);
    } else this.judge(found, whereIs(line), this.books.isBeforeUpgrade(at));
  }

  private judge(found: Fault, where: Where, isBeforeUpgrade: boolean): void {
    const isCovered = (where.index ?? 0) < this.covered();
    if (isCovered && !isBeforeUpgrade) this.remarks.fail(found, where);
    else
      this.remarks.warn(
        found.check,
        found.message + (isBeforeUpgrade ? ' (before the upgrade)' : ''),
        where.roundId,
      );
  }
}
