import { Temporal } from '@js-temporal/polyfill';
import { LRUCache } from 'lru-cache';
import { type Time, timeOf } from './time';

export const CALENDAR_UNITS = ['day', 'week', 'month'] as const;
export type CalendarUnit = (typeof CALENDAR_UNITS)[number];

export interface Span {
  from: Time;
  /** The first moment after it. */
  to: Time;
}

export const holds = ({ from, to }: Span, time: Time): boolean => from <= time && time < to;

const zoned = (time: Time, zone: string) => Temporal.Instant.from(time).toZonedDateTimeISO(zone);

/**
 * The IANA name of a zone, in any case and with spaces for underscores. Null for abbreviations and
 * offsets, such as CET or UTC+1, which Postgres and people read differently.
 */
export function readTimeZone(text: string): string | null {
  const name = text.trim().replaceAll(' ', '_');
  if (/^(UTC|GMT|Z)$/i.test(name)) return 'UTC';
  if (!/^([a-z_]+(\/[\w+-]+){1,2}|[a-z]{4,})$/i.test(name)) return null;
  try {
    return zoned(timeOf(0), name).timeZoneId;
  } catch {
    return null;
  }
}

/** Where clocks change at midnight, a day begins at the first of two, or just after the missing one. */
const startOf = (date: Temporal.PlainDate, zone: string): Time =>
  timeOf(date.toZonedDateTime(zone).epochMilliseconds);

/** `2027-01-15T20:30:00`, or at the start of a day just its date. */
export const clockIn = (zone: string, time: Time): string =>
  zoned(time, zone)
    .toPlainDateTime()
    .toString()
    .replace(/T00:00:00$/, '');

/**
 * Gives a function that writes a time with the zone's offset, as `2027-01-15T21:30:00.000+01:00`.
 * Temporal is too slow for each row of a file. A time that RFC 3339 cannot write so is left as it is.
 */
export function timeFormatIn(timeZone: string): (time: Time) => string {
  if (timeZone === 'UTC') return (time) => time;
  const offsets = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  return (time) => {
    const ms = Date.parse(time);
    if (Number.isNaN(ms)) return time;
    const [, offset] = /GMT([+-]\d\d:\d\d)$/.exec(offsets.format(ms)) ?? [];
    if (!offset || offset === '+00:00') return time;
    const offsetMs = -Date.parse(`1970-01-01T00:00${offset}`);
    return timeOf(ms + offsetMs).replace('Z', offset);
  };
}

export const monthsAfter = (time: Time, months: number): Time =>
  timeOf(zoned(time, 'UTC').add({ months }).epochMilliseconds);

/** Working one out takes a third of a millisecond, and every stake under a limit needs some. */
const lastSpans = new LRUCache<string, Span>({ max: 2000 });

/** The day, the week from Monday, or the month that holds `time`. */
export function spanAround(time: Time, unit: CalendarUnit, zone: string): Span {
  const key = `${unit} ${zone}`;
  const last = lastSpans.get(key);
  if (last && holds(last, time)) return last;
  const today = zoned(time, zone).toPlainDate();
  const daysIn = { day: 1, week: today.dayOfWeek, month: today.day }[unit];
  const first = today.subtract({ days: daysIn - 1 });
  const span = { from: startOf(first, zone), to: startOf(first.add({ [`${unit}s`]: 1 }), zone) };
  lastSpans.set(key, span);
  return span;
}
