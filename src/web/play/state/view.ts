import { computed, signal } from '@preact/signals';
import { applyUpdate, INITIAL_STATE, type Update } from '../model/client-state';
import { viewOf } from '../model/view';

export const clientState = signal(INITIAL_STATE);

/** This is the only way to change `clientState`. */
export const dispatch = (update: Update): void =>
  void (clientState.value = applyUpdate(clientState.peek(), update));

export const loadedView = computed(() => viewOf(clientState.value));

/** The same view, for code that runs only after the session has loaded. */
export const view = computed(() => {
  if (!loadedView.value) throw new Error('There is no session yet.');
  return loadedView.value;
});
