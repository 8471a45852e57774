import { batch, computed, effect, signal, untracked } from '@preact/signals';
import type { Action, Bet } from '#client';
import type { Bet as Chips } from '../../api/types';
import { pending, placeChips } from './bets';
import { isBusy, request } from './requests';
import { client } from './server';
import { stepFelt, view } from './view';

/** An answer about insurance that the player gave for all their seats in a round. */
const answerForAll = signal<{ roundId: string; action: Action } | null>(null);

export const bet = (): Promise<boolean> => request(() => client.value.bet(pending.value as Bet[]));

/** The player has not pressed New bet or placed a chip since the last result. */
const isAtResult = signal(false);

/** Another player's bet clears the felt, but must not move Rebet from under the player's finger. */
export const controlsPhase = computed(() => {
  const { phase, lastBets } = view.value;
  return phase === 'betting' && isAtResult.value && lastBets.length > 0 ? 'over' : phase;
});

function followResult(): void {
  const { phase } = view.value;
  if (phase !== 'betting' || pending.value.length > 0) isAtResult.value = phase === 'over';
}

export function newBet(): void {
  batch(() => {
    stepFelt('clear');
    isAtResult.value = false;
  });
}

export async function rebet(bets: readonly Chips[]): Promise<void> {
  newBet();
  if (placeChips(bets)) await bet();
}

/** Returns whether the hand has moved on. */
export const act = async (action: Action): Promise<boolean> =>
  view.value.myTurn !== null && request(() => client.value.act(action));

export function answerAll(action: Action): void {
  const { round } = view.value;
  answerForAll.value = round && { roundId: round.id, action };
}

export const passRealityCheck = (): Promise<boolean> => request(client.value.confirmRealityCheck);

function sendAnswerForAll(): void {
  const [answer, { round, myTurn }] = [answerForAll.value, view.value];
  if (!answer || answer.roundId !== round?.id || isBusy.value) return;
  if (!myTurn?.options.some(({ action }) => action === answer.action)) return;
  // Clear the answer while it is sent, so that a refusal does not cause a loop.
  answerForAll.value = null;
  void untracked(() => act(answer.action)).then((hasMoved) => {
    if (hasMoved) answerForAll.value = answer;
  });
}

export function watchMoves(): void {
  effect(sendAnswerForAll);
  effect(followResult);
}
