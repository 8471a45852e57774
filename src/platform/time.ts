/** Times pass through the server as they are served: RFC 3339 in UTC, which also sorts as text. */
export type Time = string;

export const timeOf = (value: Date | string | number): Time => new Date(value).toISOString();

export const secondsAfter = (time: Time, seconds: number): Time =>
  timeOf(Date.parse(time) + seconds * 1000);

export const secondsBetween = (from: Time, to: Time): number =>
  (Date.parse(to) - Date.parse(from)) / 1000;

const DATE = /^\d{4}-\d\d-\d\d$/;
// A space stands for the offset's "+", which is what an unescaped one becomes in a query string.
const INSTANT =
  /^(\d{4}-\d\d-\d\d)T((?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d)(?:\.(\d{1,9}))?(Z|[-+ ]\d\d:\d\d)$/i;

export const isPlainDate = (text: string): boolean => DATE.test(text);

/** An RFC 3339 time, or a plain date as midnight in UTC. Null for anything else. */
export function parseTime(text: string): Time | null {
  const match = INSTANT.exec(isPlainDate(text) ? `${text}T00:00:00Z` : text);
  const [, date, clock, fraction = '', offset = ''] = match ?? [];
  if (!date || !clock) return null;
  const whole = Date.parse(`${date}T${clock}${offset.toUpperCase().replace(' ', '+')}`);
  // Date.parse turns 30 February into a day in March.
  if (Number.isNaN(whole) || !timeOf(date).startsWith(date)) return null;
  // Stored times are whole milliseconds, so rounding a bound up selects the same rows.
  const time = timeOf(whole + Math.ceil(Number(fraction.padEnd(9, '0')) / 1e6));
  return /^(?!0000)\d{4}-/.test(time) ? time : null;
}

/** Only `UTC` and `Area/Place`: Postgres reads abbreviations and offsets differently from people. */
export function isTimeZone(name: string): boolean {
  if (!/^(UTC|[A-Za-z_]+(\/[\w+-]+){1,2})$/.test(name)) return false;
  try {
    new Intl.DateTimeFormat('en', { timeZone: name });
    return true;
  } catch {
    return false;
  }
}
