import { earlyTimeoutsIn } from '../../evidence';
import { secondsAfter, secondsBetween, type Time } from '../../infra/common';
import type { Outcome, TimeoutCommand } from './command';
import { allowanceFor, Draft } from './draft';
import type { PlayState } from './play-state';

const SHORT_SECONDS = 300;

export function decideTimeout(state: PlayState, { resumedAt }: TimeoutCommand): Outcome | null {
  const { deadline } = state.round;
  if (deadline === null) return null;
  const renewal = renewalOf(state, deadline, resumedAt);
  if (renewal || deadline > state.facts.now) return renewal;

  const draft = new Draft(state);
  draft.timeOut();
  const outcome = draft.toOutcome();
  const early = earlyTimeoutsIn(outcome.round.events, state.config.terms);
  return { ...outcome, looksEarly: early.some(({ seq }) => seq >= state.round.events.length) };
}

/** A turn or betting window that an outage or a step of the clock cut into gets its whole time again. */
function renewalOf(
  { round, config, instance, facts: { now } }: PlayState,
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
  // Without this bound, servers that keep failing or restart daily would keep an abandoned round open for ever.
  const isOnlyOnce = deadline <= resumedAt || allowance > SHORT_SECONDS;
  if (isOnlyOnce && renewed) return null;
  return { round: { ...round, deadline: fromResuming }, renewed: renewed || isOnlyOnce };
}
