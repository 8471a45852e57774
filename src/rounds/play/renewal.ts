import { secondsAfter, secondsBetween, type Time } from '../../platform/time';
import type { LoadedRound } from '../stored/round-reader';
import type { StoredRound } from '../stored/stored-round';
import { allowanceFor } from './draft';

/** The new deadline of a turn or betting window that an outage or a step of the clock cut into. */
export function renewalOf(
  { round, pinned, now }: LoadedRound,
  resumedAt: Time,
): Pick<StoredRound, 'deadline' | 'renewed'> | null {
  const { status, deadline, renewed, startedAt, events } = round;
  if (deadline === null) return null;
  const allowance = allowanceFor(status, pinned.terms);
  const hasClockSteppedBack = secondsBetween(now, deadline) > allowance + 1;
  if (hasClockSteppedBack) return { deadline: secondsAfter(now, allowance), renewed };

  // Only once, or servers that restart daily would keep an abandoned round open for good.
  if (renewed) return null;
  const beganAt = status === 'betting' ? startedAt : (events.at(-1)?.at ?? startedAt);
  const fromResuming = secondsAfter(resumedAt, allowance);
  const wasCut = beganAt < resumedAt || deadline <= resumedAt;
  return wasCut && fromResuming > now ? { deadline: fromResuming, renewed: true } : null;
}
