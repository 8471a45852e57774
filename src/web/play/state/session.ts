import { computed, signal } from '@preact/signals';
import { stored } from '../../common/storage';
import { usableLocale } from '../../text/languages';
import { moneyIn } from '../../text/money';
import { type Translation, wordsOf } from '../../text/words';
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

const storedLocale = stored<unknown>('locale');
const chosenLocale = signal(storedLocale.read());

/** The choice of a guest in the demo's lobby. */
export function chooseLocale(chosen: string): void {
  chosenLocale.value = chosen;
  storedLocale.write(chosen);
}

export const wantedLocale = computed(() => {
  const known = loadedSession.value?.locale ?? launch.value?.locale;
  return (
    known ?? (typeof chosenLocale.value === 'string' ? chosenLocale.value : navigator.language)
  );
});

/** For money and dates. */
export const locale = computed(() => usableLocale(wantedLocale.value));
export const translations = signal<Translation[]>([]);
export const language = computed(() => translations.value[0]?.locale ?? 'en');
export const words = computed(() => wordsOf(translations.value));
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
