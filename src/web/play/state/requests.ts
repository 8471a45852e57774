import { computed, signal } from '@preact/signals';
import { mayHaveSucceeded } from '../../api/retry';
import { catchUp } from './connection';
import { showError, showNotice } from './notice';
import { isOffline } from './server';
import { now, serverTime, table } from './session';

interface Request {
  stakes: boolean;
  /** Whether the table already shows the request's effect, or has moved past it. */
  isObsolete: () => boolean;
}

/** A stake that takes this long is waiting for a wallet. The server gives up after five seconds. */
const WALLET_WAIT_MS = { from: 1200, to: 8000 };

const sent = signal<(Request & { at: number })[]>([]);
const awaited = computed(() => sent.value.filter(({ isObsolete }) => !isObsolete()));

export const isBusy = computed(() => awaited.value.length > 0);

const waitsLongerThan = (ms: number) =>
  isBusy.value && awaited.value.every(({ stakes, at }) => stakes && now.value - at > ms);

/** A free decision may be sent while a stake waits. The server takes whichever arrives first. */
export const mayOvertake = computed(() => waitsLongerThan(WALLET_WAIT_MS.from));

/** What the player is waiting for, if anything. Play money never waits for a casino's wallet. */
export const delay = computed(() => {
  if (isOffline.value || waitsLongerThan(WALLET_WAIT_MS.to)) return 'reconnecting';
  if (!mayOvertake.value) return null;
  return table.value.currency === 'FUN' ? 'loading' : 'waitingForWallet';
});

/** Returns whether the table has moved on. */
export async function request(about: Request, send: () => Promise<unknown>): Promise<boolean> {
  const entry = { ...about, at: serverTime() };
  sent.value = [...sent.value, entry];
  showNotice(null);
  try {
    await send();
    return true;
  } catch (error) {
    if (!about.isObsolete()) showError(error);
    // A refusal often means that this page is behind the server.
    if (!mayHaveSucceeded(error)) void catchUp();
    return about.isObsolete();
  } finally {
    sent.value = sent.value.filter((other) => other !== entry);
  }
}
