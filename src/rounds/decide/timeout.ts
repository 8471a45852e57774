import { earlyTimeoutsIn } from '../../evidence';
import { secondsAfter, secondsBetween, type Time } from '../../infra/common';
import { allowanceFor, Draft } from './draft';
import type { InPlay, Outcome, Situation } from './situation';

const SHORT_SECONDS = 300;

/** `resumedAt` is the end of the last outage. */
export function decideTimeout(situation: Situation, resumedAt: Time): Outcome | null {
  const { deadline } = situation.round;
  if (!situation.inPlay || deadline === null) return null;
  const renewal = renewalOf(situation, deadline, resumedAt);
  if (renewal || deadline > situation.reading.now) return renewal;

  const draft = new Draft(situation);
  draft.timeOut();
  const move = draft.move();
  const early = earlyTimeoutsIn(move.round.events, situation.config.terms);
  return { ...move, looksEarly: early.some(({ seq }) => seq >= situation.round.events.length) };
}

/** A turn or betting window that an outage or a step of the clock cut into gets its whole time again. */
function renewalOf(
  { round, config, instance, reading: { now } }: InPlay,
  deadline: Time,
  resumedAt: Time,
): Outcome | null {
  const allowance = allowanceFor(round.status, config.terms);
  const renewed = instance.renewed === true;
  const hasClockSteppedBack = secondsBetween(now, deadline) > allowance + 1;
  if (hasClockSteppedBack)
    return { round: { ...round, deadline: secondsAfter(now, allowance) }, renewed };

  const fromResuming = secondsAfter(resumedAt, allowance);
  if (resumedAt > now || fromResuming <= deadline || fromResuming <= now) return null;
  // Or servers that keep failing, or that restart daily, would keep an abandoned round open for good.
  const isOnlyOnce = deadline <= resumedAt || allowance > SHORT_SECONDS;
  if (isOnlyOnce && renewed) return null;
  return { round: { ...round, deadline: fromResuming }, renewed: renewed || isOnlyOnce };
}
