import { computed, signal } from '@preact/signals';
import type { Session } from '../../api/types';
import { languageOf, LANGUAGES, usableLocale } from '../../text/languages';
import { moneyIn } from '../../text/money';
import { launch } from './launch';
import { api, callServer } from './server';
import { dispatch, loadedView, view } from './view';

export const loadedSession = computed(() => loadedView.value?.session ?? null);
export const session = computed(() => view.value.session);

/** The table, with the maximum bet and the pace that apply to this player. */
export const table = computed(() => {
  const { table, maxBet, policy } = session.value;
  return {
    ...table,
    maxBet: Math.min(table.maxBet, maxBet ?? Infinity),
    minRoundSeconds: Math.max(table.minRoundSeconds, policy.minRoundSeconds ?? 0),
  };
});

export const lobbyLocale = signal(navigator.language);
export const locale = computed(() =>
  usableLocale(loadedSession.value?.locale ?? launch.value?.locale ?? lobbyLocale.value),
);
export const language = computed(() => languageOf(locale.value));
export const words = computed(() => LANGUAGES[language.value]);
export const money = computed(() =>
  moneyIn(locale.value, table.value.currency, table.value.currencyDecimals),
);

let skewMs = 0;

/** The device's own clock may be wrong. */
export const serverTime = (): number => Date.now() + skewMs;

export const now = signal(serverTime());
setInterval(() => (now.value = serverTime()), 250);

export const secondsUntil = (time: string): number =>
  Math.max(0, Math.ceil((Date.parse(time) - now.value) / 1000));

export const secondsPlayed = computed(() =>
  Math.max(0, Math.floor((now.value - Date.parse(session.value.startedAt)) / 1000)),
);

/** Every request keeps the session alive, so this is never called on a repeating timer. */
export async function readSession(): Promise<Session> {
  const read = await callServer((signal) => api.GET('/sessions/current', { signal }));
  skewMs = Date.parse(read.now) - Date.now();
  now.value = serverTime();
  dispatch({ type: 'session', session: read });
  return read;
}
