import { Temporal } from '@js-temporal/polyfill';
import { cappedTime, LAST_TIME, type Time, timeOf } from './time';

/** How programs write "for ever": Postgres's word, a year past 9999, or the last day with no zone. Five bare digits are a typo. */
const FOR_EVER =
  /^(\+?infinity|(\+0*[1-9]\d{4,11}|[1-9]\d{5,11})-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])([T ][\d:.Z+-]+)?|9999-12-31[T ]([01]\d|2[0-3]):[0-5]\d(:[0-5]\d([.,]\d+)?)?)$/i;

/** Temporal also reads forms that are more likely typos, such as a date with no dashes. */
const USUAL_FORM =
  /^(?!0000)\d{4}-\d\d-\d\d(?<clock>[T ]\d\d:\d\d(?!:60)(:[\d.,]+)?(?<offset>Z|[-+][\d:]{2,5})?)?$/i;

/** A lone space stands for "+", which is what an unescaped one becomes in a query string. */
const asIso = (text: string): string =>
  text
    .trim()
    .replace(FOR_EVER, LAST_TIME)
    .replace(/ ?(Z|UTC|GMT)$/i, 'Z')
    .replace(/(?<=:[\d.,]+) {1,2}([-+]?)(?=\d)/, (_, sign: string) => sign || '+');

function instantOf(iso: string, zone: string | undefined): Temporal.Instant | null {
  const form = USUAL_FORM.exec(iso)?.groups;
  if (form?.offset) return Temporal.Instant.from(iso);
  if (form && !form.clock)
    return Temporal.PlainDate.from(iso)
      .toZonedDateTime(zone ?? 'UTC')
      .toInstant();
  if (!form || !zone) return null;
  return Temporal.PlainDateTime.from(iso)
    .toZonedDateTime(zone, { disambiguation: 'reject' })
    .toInstant();
}

/**
 * Reads ISO 8601 as people, Postgres and spreadsheets write it. A plain date is the start of that day, in UTC
 * by default. A time with no offset needs a `zone`. Null if the text names no single moment.
 */
export function parseTime(text: string, zone?: string): Time | null {
  try {
    // Stored times are whole milliseconds, so rounding a bound up selects the same rows.
    const instant = instantOf(asIso(text), zone)?.round({
      smallestUnit: 'millisecond',
      roundingMode: 'ceil',
    });
    const time = instant && timeOf(instant.epochMilliseconds);
    return time && (zone || !time.startsWith('0000')) ? cappedTime(time) : null;
  } catch {
    return null;
  }
}
