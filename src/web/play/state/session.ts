import { computed, signal } from '@preact/signals';
import type { Session } from '../../api/types';
import { languageOf, LANGUAGES, usableLocale } from '../../text/languages';
import { moneyIn } from '../../text/money';
import { api, ask } from './server';

export const loadedSession = signal<Session | null>(null);

/** For the parts that exist only at a table. */
export const session = computed(() => {
  if (!loadedSession.value) throw new Error('There is no session yet.');
  return loadedSession.value;
});

/** With the limit that holds for this player. */
export const table = computed(() => {
  const { table, maxBet } = session.value;
  return { ...table, maxBet: Math.min(table.maxBet, maxBet ?? Infinity) };
});

/** The last that was known: an operator's own wallet does not always answer. */
export const balance = signal<number | null>(null);

/** The commitment to the next round that is open to a bet. */
export const commitment = signal('');

export const lobbyLocale = signal(navigator.language);
export const locale = computed(() =>
  usableLocale(loadedSession.value?.locale ?? lobbyLocale.value),
);
export const language = computed(() => languageOf(locale.value));
export const words = computed(() => LANGUAGES[language.value]);
export const money = computed(() =>
  moneyIn(locale.value, table.value.currency, table.value.currencyDecimals),
);

/** The server's clock: the device's may be wrong. */
export const now = signal(Date.now());
let skewMs = 0;
const tick = () => (now.value = Date.now() + skewMs);
setInterval(tick, 250);

export const secondsUntil = (time: string): number =>
  Math.max(0, Math.ceil((Date.parse(time) - now.value) / 1000));

export const secondsPlayed = computed(() =>
  Math.max(0, Math.floor((now.value - Date.parse(session.value.startedAt)) / 1000)),
);

let latestRead = 0;

/** Every request keeps the session alive, so this is never called on a repeating timer. */
export async function readSession(): Promise<Session> {
  const thisRead = ++latestRead;
  const before = { balance: balance.value, commitment: commitment.value };
  const read = await ask((signal) => api.GET('/sessions/current', { signal }));
  if (thisRead !== latestRead && loadedSession.value) return read;
  skewMs = Date.parse(read.now) - Date.now();
  tick();
  // A round that came meanwhile is the later news.
  if (balance.value === before.balance) balance.value = read.balance ?? balance.value;
  if (commitment.value === before.commitment) commitment.value = read.nextServerSeedHash;
  loadedSession.value = read;
  return read;
}
