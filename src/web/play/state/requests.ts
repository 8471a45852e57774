import { computed } from '@preact/signals';
import { codeOf } from '#client';
import { showError, showNotice } from './notice';
import { clientState } from './server';
import { now, session } from './session';

/** A stake that takes this long is waiting for a wallet or the network. The server gives up after five seconds. */
const WALLET_WAIT_MS = { from: 1200, to: 8000 };

export const isBusy = computed(() => clientState.value.pendingMoves.length > 0);

const waitsLongerThan = (ms: number) =>
  isBusy.value &&
  clientState.value.pendingMoves.every(({ isStake, sentAt }) => isStake && now.value - sentAt > ms);

/** A free decision may be sent while a stake waits. The server takes whichever arrives first. */
export const mayOvertake = computed(() => waitsLongerThan(WALLET_WAIT_MS.from));

/** What the player is waiting for, if anything. */
export const delay = computed(() => {
  if (clientState.value.connection === 'offline' || waitsLongerThan(WALLET_WAIT_MS.to))
    return 'reconnecting';
  if (!mayOvertake.value) return null;
  return session.value.externalWallet ? 'waitingForWallet' : 'waitingForGame';
});

/** Shows the request's refusal, if any. Returns whether the table has moved on. */
export async function request(send: () => Promise<unknown>): Promise<boolean> {
  showNotice(null);
  try {
    await send();
    return true;
  } catch (error) {
    if (codeOf(error) === 'superseded') return true;
    showError(error);
    return false;
  }
}
