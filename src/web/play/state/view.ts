import { computed, signal } from '@preact/signals';
import { applyUpdate, INITIAL_STATE, type Update } from '../model/client-state';
import { viewOf } from '../model/view';

export const clientState = signal(INITIAL_STATE);

/** The only way in for what the server says. */
export const dispatch = (update: Update): void =>
  void (clientState.value = applyUpdate(clientState.peek(), update));

export const loadedView = computed(() => viewOf(clientState.value));

/** For the parts that exist only at a table. */
export const view = computed(() => {
  if (!loadedView.value) throw new Error('There is no session yet.');
  return loadedView.value;
});
