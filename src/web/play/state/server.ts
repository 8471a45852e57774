import { computed, signal } from '@preact/signals';
import type { Client, EndReason, State } from '#client';
import { createApi } from '../../api/client';
import { launch } from './launch';

export const api = createApi(() => launch.peek()?.token ?? null);

/** The client and its latest state. Null until the page has connected. */
export const connected = signal<{ client: Client; state: State } | null>(null);

/** These two are for code that runs only after the page has connected. */
export const client = computed(() => (connected.value as { client: Client }).client);
export const clientState = computed(() => (connected.value as { state: State }).state);

export type Ending = Exclude<EndReason, 'closed'>;

/** Why play has ended on this page. Null while it goes on. */
export const ending = signal<Ending | null>(null);
