import { computed, signal } from '@preact/signals';
import { stored } from '../common/storage';

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;

const storage = stored<string>('zone');

/** The API refuses an offset or an abbreviation, though a browser may take one. */
export function isZone(name: unknown): name is string {
  if (typeof name !== 'string' || !/^UTC$|^\w+\/|^[a-z]{4,}$/i.test(name)) return false;
  try {
    new Intl.DateTimeFormat('en', { timeZone: name });
    return true;
  } catch {
    return false;
  }
}

/** Browsers still give these zones their former names, such as Asia/Calcutta, which PostgreSQL may not have. */
const RENAMED = [
  'Africa/Asmara',
  'America/Argentina/Buenos_Aires',
  'America/Argentina/Catamarca',
  'America/Argentina/Cordoba',
  'America/Argentina/Jujuy',
  'America/Argentina/Mendoza',
  'America/Atikokan',
  'America/Indiana/Indianapolis',
  'America/Kentucky/Louisville',
  'America/Nuuk',
  'Asia/Ho_Chi_Minh',
  'Asia/Kathmandu',
  'Asia/Kolkata',
  'Asia/Yangon',
  'Atlantic/Faroe',
  'Europe/Kyiv',
  'Pacific/Chuuk',
  'Pacific/Kanton',
  'Pacific/Pohnpei',
];

const nameInBrowser = (timeZone?: string): string =>
  new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;

const presentNames = new Map(RENAMED.filter(isZone).map((name) => [nameInBrowser(name), name]));

const presentNameOf = (name: string): string => presentNames.get(name) ?? name;

/** The zone that the user chose, or else the browser's. */
export const ownZone = signal(
  presentNameOf([storage.read(), nameInBrowser()].find(isZone) ?? 'UTC'),
);

/** The zone in the page's address. It is never stored, because the link may be someone else's. */
export const linkedZone = signal<string | undefined>(undefined);

/** The time zone in which the page reads and shows times. */
export const zone = computed(() => (isZone(linkedZone.value) ? linkedZone.value : ownZone.value));

export function chooseZone(name: string): void {
  storage.write(name);
  ownZone.value = name;
  linkedZone.value = name;
}

export const zones = computed(() => [
  ...new Set([
    'UTC',
    ownZone.value,
    zone.value,
    ...Intl.supportedValuesOf('timeZone').map(presentNameOf).sort(),
  ]),
]);

/** The Swedish locale is used because it writes `2027-01-15 20:30:00`. */
const clock = computed(
  () =>
    new Intl.DateTimeFormat('sv', {
      timeZone: zone.value,
      dateStyle: 'short',
      timeStyle: 'medium',
    }),
);

const offsets = computed(
  () => new Intl.DateTimeFormat('en', { timeZone: zone.value, timeZoneName: 'longOffset' }),
);

/** Such as `UTC+02:00`. */
export const nameOffset = (moment: number): string =>
  offsets.value.format(moment).replace(/.*GMT/, 'UTC');

function offsetAt(moment: number): number {
  const name = nameOffset(moment);
  const [hours = 0, minutes = 0, seconds = 0] = (name.match(/\d+/g) ?? []).map(Number);
  return (name.includes('+') ? 1 : -1) * ((hours * 60 + minutes) * 60 + seconds) * 1000;
}

/** The moments at which the zone's clocks show `shown`, read as UTC. There are two when clocks go back, and none when they go forward. */
function momentsShowing(shown: number): number[] {
  const around = new Set([offsetAt(shown - DAY_MS), offsetAt(shown + DAY_MS)]);
  return [...around]
    .map((offset) => shown - offset)
    .filter((moment) => moment + offsetAt(moment) === shown);
}

/** A time that the clocks show twice gets its offset. A record that was tampered with may hold an invalid time, which is shown unchanged. */
export function formatTime(time: string | null): string {
  if (time === null) return '–';
  const moment = Date.parse(time);
  if (!(Math.abs(moment) < Date.UTC(10_000, 0))) return time;
  const isRepeated = momentsShowing(moment + offsetAt(moment)).length > 1;
  return `${clock.value.format(moment)}${isRepeated ? ` (${nameOffset(moment)})` : ''}`;
}

/**
 * The moments that a time such as `2027-01-15T20:30` can mean in the page's zone, earliest first.
 * A time that the clocks skip means the moment at which they jump. Text that is no time means none.
 */
export function momentsOf(local: string): number[] {
  const shown = /^\d{4}-/.test(local) ? Date.parse(`${local}Z`) : NaN;
  if (Number.isNaN(shown)) return [];
  const moments = momentsShowing(shown);
  if (moments.length > 0) return moments;
  let jump = shown - offsetAt(shown + DAY_MS);
  while (jump + offsetAt(jump) < shown) jump += MINUTE_MS;
  return [jump];
}

/** Of two moments that the time can mean, this gives the first, or the last for `which` = -1. */
export function parseLocalTime(local: string, which = 0): string {
  const moment = momentsOf(local).at(which);
  if (moment === undefined) throw new Error(`“${local}” is not a day and a time.`);
  return new Date(moment).toISOString();
}

export const today = (): string => clock.value.format(Date.now()).slice(0, 10);

export const addDays = (day: string, days: number): string =>
  new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);
