import { computed, signal } from '@preact/signals';
import { applyUpdate, NOTHING, type Update } from '../model/client-state';
import { viewOf } from '../model/view';

export const heard = signal(NOTHING);

/** The only way in for what the server says. */
export const learn = (news: Update): void => void (heard.value = applyUpdate(heard.peek(), news));

export const loadedView = computed(() => viewOf(heard.value));

/** For the parts that exist only at a table. */
export const view = computed(() => {
  if (!loadedView.value) throw new Error('There is no session yet.');
  return loadedView.value;
});
