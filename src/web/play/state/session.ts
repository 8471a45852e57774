import { computed, signal } from '@preact/signals';
import { languageOf, LANGUAGES, usableLocale } from '../../text/languages';
import { moneyIn } from '../../text/money';
import { launch } from './launch';
import { connected } from './server';
import { loadedView, view } from './view';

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

/** The device's own clock may be wrong. */
export const serverTime = (): number => connected.peek()?.client.now() ?? Date.now();

export const now = signal(serverTime());
setInterval(() => (now.value = serverTime()), 250);

export const secondsUntil = (time: string): number =>
  Math.max(0, Math.ceil((Date.parse(time) - now.value) / 1000));

export const secondsPlayed = computed(() =>
  Math.max(0, Math.floor((now.value - Date.parse(session.value.startedAt)) / 1000)),
);
