import { Refusal } from '../../infra/common';
import type { ChangeDetails } from '../../operators';
import type { StoredRound } from '../stored/stored-round';
import { Draft } from './draft';
import type { Outcome, Situation } from './situation';

export function checkNotSettled({ id: roundId, status }: Pick<StoredRound, 'id' | 'status'>): void {
  if (status === 'settled')
    throw new Refusal('round_over', 'A settled round cannot be voided.', { roundId });
}

export const voiding = (roundId: string, reason: string): ChangeDetails => ({
  subject: 'round',
  subjectId: roundId,
  action: 'voided',
  reason,
});

export function decideVoid(
  situation: Situation,
  voidKeyId: string | null,
  voidReason: string,
): Outcome | null {
  checkNotSettled(situation.round);
  if (!situation.inPlay) return null;
  const draft = new Draft(situation);
  draft.game.void();
  const { round, renewed } = draft.move();
  return {
    round: { ...round, voidReason, voidKeyId },
    renewed,
    change: { ...voiding(round.id, voidReason), keyId: voidKeyId },
  };
}
