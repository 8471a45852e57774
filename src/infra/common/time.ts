/** Times pass through the server as they are served: RFC 3339 in UTC, which also sorts as text. */
export type Time = string;

/** A bound goes no earlier: midnight of the first date of all falls before year 1 east of Greenwich. */
export const FIRST_TIME = '0001-01-01T00:00:00.000Z';

/** Later times are read as this one, because RFC 3339 has no year after 9999. */
export const LAST_TIME = '9999-12-31T23:59:59.999Z';

export const timeOf = (value: Date | string | number): Time => new Date(value).toISOString();

export const secondsAfter = (time: Time, seconds: number): Time =>
  timeOf(Date.parse(time) + seconds * 1000);

export const secondsBetween = (from: Time, to: Time): number =>
  (Date.parse(to) - Date.parse(from)) / 1000;

/** A year past 9999 is written with a sign. */
export const cappedTime = (time: Time): Time => (time.startsWith('+') ? LAST_TIME : time);

export const latestOf = (time: Time, ...others: (Time | null | undefined)[]): Time =>
  others.reduce<Time>((latest, other) => (other && other > latest ? other : latest), time);

const DATE = /(?<date>\d{4}-\d\d-\d\d)/;
const CLOCK =
  /(?<minute>(?:[01]\d|2[0-3]):[0-5]\d)(?::(?<second>[0-5]\d)(?:[.,](?<fraction>\d{1,9}))?)?/;
// A lone space stands for "+", which is what an unescaped one becomes in a query string.
const OFFSET = /(?<offset> ?(?:Z|UTC|GMT)|(?: ?[-+]| {1,2})(?:[01]\d|2[0-3])(?::?[0-5]\d)?)/;
const TYPED = new RegExp(`^${DATE.source}(?:[T ]${CLOCK.source}${OFFSET.source}?)?$`, 'i');
/** How programs write "for ever": Postgres's word, a year past 9999, or the last day with no zone. Five bare digits are a typo. */
const FOR_EVER = new RegExp(
  `^(?:\\+?infinity|(?:\\+0*[1-9]\\d{4,11}|[1-9]\\d{5,11})-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\\d|3[01])(?:[T ][\\d:.Z+-]+)?|9999-12-31[T ]${CLOCK.source})$`,
  'i',
);

/** A date, with whatever was given of a time of day and an offset. */
export interface TypedTime {
  date: string;
  /** Milliseconds from midnight on the clock; null for a plain date. */
  clockMs: number | null;
  offsetMinutes: number | null;
}

/** Reads ISO 8601 as people, Postgres and spreadsheets write it. Null for anything else. */
export function readTime(text: string): TypedTime | null {
  const iso = text.trim().replace(FOR_EVER, LAST_TIME);
  const groups: Record<string, string | undefined> = TYPED.exec(iso)?.groups ?? {};
  const { date, minute, second = '00', fraction = '', offset } = groups;
  // Date.parse turns 30 February into a day in March.
  if (!date || date < '0001' || Number.isNaN(Date.parse(date)) || !timeOf(date).startsWith(date)) {
    return null;
  }
  // Stored times are whole milliseconds, so rounding a bound up selects the same rows.
  const ms = Math.ceil(Number(fraction.padEnd(9, '0')) / 1e6);
  return {
    date,
    clockMs: minute ? Date.parse(`1970-01-01T${minute}:${second}Z`) + ms : null,
    offsetMinutes: offset ? minutesOf(offset) : null,
  };
}

function minutesOf(offset: string): number {
  const digits = offset.replace(/\D/g, '');
  const minutes = Number(digits.slice(0, 2)) * 60 + Number(digits.slice(2));
  return offset.includes('-') ? -minutes : minutes;
}

/** A time with an offset, or a plain date as midnight in UTC. Null for anything else. */
export function parseTime(text: string): Time | null {
  const typed = readTime(text);
  // Without an offset, a time of day could be in any zone.
  if (!typed || (typed.clockMs !== null && typed.offsetMinutes === null)) return null;
  const { date, clockMs, offsetMinutes } = typed;
  const time = timeOf(Date.parse(date) + (clockMs ?? 0) - (offsetMinutes ?? 0) * 60_000);
  return time.startsWith('0000') ? null : cappedTime(time);
}
