import { computed, effect, signal, untracked } from '@preact/signals';
import { type EarlyDecision, statusOf, upcomingHand } from '../model/early-decision';
import { act } from './moves';
import { isBusy } from './requests';
import { view } from './view';

export const earlyDecision = signal<EarlyDecision | null>(null);

/** The turn that the last early decision answered. */
const answered = signal<{ roundId: string; step: number } | null>(null);

export const nextHand = computed(() => upcomingHand(view.value.round, view.value.felt));

/** A tap that was meant to take the decision back may land on the turn after it. */
export const followsEarlyDecision = computed(() => {
  const { round, myTurn } = view.value;
  return answered.value?.roundId === round?.id && answered.value?.step === (myTurn?.step ?? 0) - 1;
});

/** Choosing the same action again takes the decision back. */
export function decideEarly(action: EarlyDecision['action']): void {
  const isChosen = earlyDecision.value?.action === action;
  earlyDecision.value = nextHand.value && !isChosen ? { ...nextHand.value, action } : null;
}

function sendEarlyDecision(): void {
  const [decision, { latest, myTurn }] = [earlyDecision.value, view.value];
  if (!decision) return;
  // The client acts on its latest round, so that is the round to compare.
  const status = statusOf(decision, latest);
  if (status === 'void') earlyDecision.value = null;
  if (status !== 'due' || !myTurn || isBusy.value) return;
  earlyDecision.value = null;
  answered.value = { roundId: decision.roundId, step: myTurn.step };
  void untracked(() => act(decision.action));
}

export function watchEarlyDecision(): void {
  effect(sendEarlyDecision);
}
