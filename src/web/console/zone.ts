import { computed, signal } from '@preact/signals';
import { stored } from '../common/storage';

const storage = stored<string>('zone');

/** Swedish writes `2027-01-15 20:30:00`. */
const clockIn = (timeZone: string) =>
  new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'medium' });

/** In which the whole console reads and shows times. */
export const zone = signal('UTC');

export function chooseZone(name: string): void {
  try {
    clockIn(name);
    zone.value = name;
    storage.write(name);
  } catch {
    // A link may name a zone that this browser lacks. The header shows the one that holds.
  }
}

chooseZone(storage.read() ?? 'UTC');

export const zones = computed(() => [
  ...new Set(['UTC', zone.value, ...Intl.supportedValuesOf('timeZone')]),
]);

const clock = computed(() => clockIn(zone.value));

/** What an edit has made no time of is shown as it is. */
export const formatTime = (time: string | null): string =>
  time === null ? '–' : Number.isNaN(Date.parse(time)) ? time : clock.value.format(new Date(time));

export const dayAfter = (day: string): string =>
  new Date(Date.parse(day) + 86_400_000).toISOString().slice(0, 10);
