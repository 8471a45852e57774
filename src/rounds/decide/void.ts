import { Refusal } from '../../infra/common';
import type { ChangeDetails } from '../../operators';
import type { StoredRound } from '../stored/stored-round';
import type { Outcome, StaffCommand } from './command';
import { Draft } from './draft';
import type { PlayState } from './play-state';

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
  state: PlayState,
  { keyId, reason, holdsCredits }: StaffCommand,
): Outcome {
  const draft = new Draft(state);
  draft.game.void();
  const { round, renewed } = draft.toOutcome();
  return {
    round: { ...round, voidReason: reason, voidKeyId: keyId },
    renewed,
    change: { ...voiding(round.id, reason), keyId },
    holdsCredits,
  };
}
