import { secondsAfter, secondsBetween, type Time } from '../../platform/time';
import type { LoadedRound } from '../stored/round-reader';
import type { StoredRound } from '../stored/stored-round';
import { allowanceFor } from './draft';

const SHORT_SECONDS = 300;

/** The new deadline of a turn or betting window that an outage or a step of the clock cut into. */
export function renewalOf(
  { round, pinned, now }: LoadedRound,
  resumedAt: Time,
): Pick<StoredRound, 'deadline' | 'renewed'> | null {
  const { status, deadline, renewed } = round;
  if (deadline === null) return null;
  const allowance = allowanceFor(status, pinned.terms);
  const hasClockSteppedBack = secondsBetween(now, deadline) > allowance + 1;
  if (hasClockSteppedBack) return { deadline: secondsAfter(now, allowance), renewed };

  const fromResuming = secondsAfter(resumedAt, allowance);
  if (fromResuming <= deadline || fromResuming <= now) return null;
  // Or servers that keep failing, or that restart daily, would keep an abandoned round open for good.
  const isOnlyOnce = deadline <= resumedAt || allowance > SHORT_SECONDS;
  if (isOnlyOnce && renewed) return null;
  return { deadline: fromResuming, renewed: renewed || isOnlyOnce };
}
