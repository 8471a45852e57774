import { IDLE_SECONDS_TO_FINISH } from '../../evidence';
import { Refusal, secondsAfter, secondsBetween } from '../../infra/common';
import type { Outcome, StaffCommand } from './command';
import { Draft } from './draft';
import type { PlayState } from './play-state';

/** Plays every timeout that is left, without waiting for them. */
export function decideFinish(state: PlayState, { keyId, reason }: StaffCommand): Outcome {
  const { round, at } = state;
  const allowedFrom = secondsAfter(
    round.events.at(-1)?.at ?? round.startedAt,
    IDLE_SECONDS_TO_FINISH,
  );
  if (at < allowedFrom) {
    throw new Refusal(
      'not_idle',
      `The round may be finished from ${allowedFrom}, if nobody plays until then.`,
      {
        roundId: round.id,
        retryAt: allowedFrom,
        retryAfterSeconds: secondsBetween(at, allowedFrom),
      },
    );
  }
  const draft = new Draft(state);
  while (!draft.game.isOver) draft.timeOut();
  const after = { fromSeq: round.events.length };
  return {
    ...draft.toOutcome(),
    change: { subject: 'round', subjectId: round.id, action: 'finished', keyId, reason, after },
  };
}
