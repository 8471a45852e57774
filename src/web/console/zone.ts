import { computed, signal } from '@preact/signals';
import { stored } from '../common/storage';

const storage = stored<string>('zone');

/** The Swedish locale is used because it writes `2027-01-15 20:30:00`. */
const clockIn = (timeZone: string) =>
  new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'medium' });

/** The time zone in which the whole console reads and shows times. */
export const zone = signal('UTC');

export function chooseZone(name: string): void {
  try {
    clockIn(name);
    zone.value = name;
    storage.write(name);
  } catch {
    // A link may name a zone that this browser lacks. The previous zone then stays.
  }
}

chooseZone(storage.read() ?? 'UTC');

export const zones = computed(() => [
  ...new Set(['UTC', zone.value, ...Intl.supportedValuesOf('timeZone')]),
]);

const clock = computed(() => clockIn(zone.value));

/** A record that was tampered with may hold an invalid time, which is shown unchanged. */
export const formatTime = (time: string | null): string =>
  time === null ? '–' : Number.isNaN(Date.parse(time)) ? time : clock.value.format(new Date(time));

/** Reads a time such as `2027-01-15T20:30` in the console's zone. */
export function parseLocalTime(local: string): string {
  const wanted = Date.parse(`${local}Z`);
  const offsetAt = (ms: number) => Date.parse(`${clock.value.format(ms).replace(' ', 'T')}Z`) - ms;
  // The offset is read twice, because the clocks may change between the first guess and the answer.
  return new Date(wanted - offsetAt(wanted - offsetAt(wanted))).toISOString();
}

export const dayAfter = (day: string): string =>
  new Date(Date.parse(day) + 86_400_000).toISOString().slice(0, 10);
