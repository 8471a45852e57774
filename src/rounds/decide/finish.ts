import { IDLE_SECONDS_TO_FINISH } from '../../evidence';
import { Refusal, secondsAfter, secondsBetween } from '../../infra/common';
import { Draft } from './draft';
import type { Outcome, Situation } from './situation';

/** Plays every timeout that is left, without waiting for them. */
export function decideFinish(
  situation: Situation,
  keyId: string | null,
  reason: string,
): Outcome | null {
  if (!situation.inPlay) return null;
  const { round, at } = situation;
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
  const draft = new Draft(situation);
  while (!draft.game.isOver) draft.timeOut();
  const after = { fromSeq: round.events.length };
  return {
    ...draft.move(),
    change: { subject: 'round', subjectId: round.id, action: 'finished', keyId, reason, after },
  };
}
