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
