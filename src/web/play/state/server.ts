import { computed, signal } from '@preact/signals';
import { codeOf, createApi, type Reply } from '../../api/client';
import { sendWithRetries } from '../../api/retry';
import { launch } from './launch';

export const api = createApi(() => launch.peek()?.token ?? null);

export type Ending = 'unauthenticated' | 'session_expired' | 'left' | 'left_unconfirmed';

/** Why play has ended on this page. Null while it goes on. */
export const ending = signal<Ending | null>(null);

export const streamLost = signal(false);
const delayed = signal(new Set<symbol>());
export const isOffline = computed(() => streamLost.value || delayed.value.size > 0);

export function endIfRejected(error: unknown): void {
  const code = codeOf(error);
  if (code === 'unauthenticated' || code === 'session_expired') ending.value ??= code;
}

/** Retries stop once `isObsolete` returns true, such as when the stream has brought the answer. */
export async function callServer<Data>(
  send: (signal: AbortSignal) => Promise<Reply<Data>>,
  isObsolete = () => false,
): Promise<Data> {
  const request = Symbol();
  const onDelay = () => (delayed.value = new Set(delayed.value).add(request));
  try {
    return await sendWithRetries(send, onDelay, () => ending.peek() !== null || isObsolete());
  } catch (error) {
    endIfRejected(error);
    throw error;
  } finally {
    delayed.value = new Set([...delayed.value].filter((other) => other !== request));
  }
}
