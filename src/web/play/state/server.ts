import { computed, signal } from '@preact/signals';
import { codeOf, createApi, type Reply } from '../../api/client';
import { resending } from '../../api/resend';
import { ticket } from './token';

export const api = createApi(() => ticket.peek()?.token ?? null);

export type Ending = 'unauthenticated' | 'session_expired' | 'left';

/** Why this page plays no more, once that is so. */
export const ending = signal<Ending | null>(null);

export const streamLost = signal(false);
const delayed = signal(new Set<symbol>());
export const isOffline = computed(() => streamLost.value || delayed.value.size > 0);

export function endIfTurnedAway(error: unknown): void {
  const code = codeOf(error);
  if (code === 'unauthenticated' || code === 'session_expired') ending.value ??= code;
}

export async function ask<Data>(
  send: (signal: AbortSignal) => Promise<Reply<Data>>,
): Promise<Data> {
  const request = Symbol();
  try {
    return await resending(send, () => (delayed.value = new Set(delayed.value).add(request)));
  } catch (error) {
    endIfTurnedAway(error);
    throw error;
  } finally {
    delayed.value = new Set([...delayed.value].filter((other) => other !== request));
  }
}
