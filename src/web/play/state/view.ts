import { computed, signal } from '@preact/signals';
import { applyStep, type FeltState, type Step } from '../model/felt-state';
import { viewOf } from '../model/view';

/** Null until the page has connected. */
export const feltState = signal<FeltState | null>(null);

export function stepFelt(step: Step): void {
  const state = feltState.peek();
  feltState.value = state && applyStep(state, step);
}

export const loadedView = computed(() => feltState.value && viewOf(feltState.value));

/** The same view, for code that runs only after the session has loaded. */
export const view = computed(() => {
  if (!loadedView.value) throw new Error('There is no session yet.');
  return loadedView.value;
});
