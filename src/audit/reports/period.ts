import { timeIn } from '../../platform/calendar';
import type { Reader } from '../../platform/database/database';
import { checkTimeZone } from '../../platform/database/time-zones';
import { In, optional, orNull, Out } from '../../platform/http/fields';
import { type Kind, time, timeOrDate, timeZone } from '../../platform/http/kinds';
import { isPlayMoney } from '../../platform/money';
import { invalidField } from '../../platform/refusal';
import { latestOf, parseTime, readTime, type Time } from '../../platform/time';

/** It stays as it was typed until the time zone is known. */
const bound: Kind = {
  schema: timeOrDate.schema,
  expected: 'a date or a time, such as 2027-01-15 or 2027-01-15 20:30Z',
  holds: (value) => typeof value === 'string' && readTime(value) !== null,
};

/** Midnight of the first date of all falls before year 1 east of Greenwich. */
const FIRST_TIME = '0001-01-01T00:00:00.000Z';

export class ReportQuery {
  @In(bound, 'The first moment: a time with any offset, or a date or time in `timeZone`.', optional)
  from?: string;
  @In(bound, 'The first moment after the period.', optional) to?: string;
  @In(timeZone, 'Where days begin; UTC by default.', optional) timeZone?: string;
}

export class ReportPeriod {
  @Out(time, 'The first moment; null from the beginning.', orNull) from!: Time | null;
  @Out(time, 'The first moment after it; null up to now.', orNull) to!: Time | null;
  @Out(timeZone, 'Where days begin.') timeZone!: string;
}

export async function periodOf(database: Reader, query: ReportQuery): Promise<ReportPeriod> {
  const { timeZone = 'UTC' } = query;
  await checkTimeZone(database, timeZone);
  return { from: boundOf(query, 'from'), to: boundOf(query, 'to'), timeZone };
}

function boundOf(query: ReportQuery, field: 'from' | 'to'): Time | null {
  const text = query[field] ?? '';
  const typed = readTime(text);
  if (!typed) return null;
  const { timeZone } = query;
  const time = timeZone && typed.offsetMinutes === null ? timeIn(timeZone, typed) : parseTime(text);
  // A year past 9999 is written with a sign.
  if (time && !time.startsWith('+')) return latestOf(FIRST_TIME, time);
  throw invalidField(field, 'must name one moment before the year 10000: add an offset such as Z');
}

/** Play money is never shown in the same list as real money. */
export const byMoney = <Row extends { currency: string }>(rows: Row[]) => ({
  real: rows.filter(({ currency }) => !isPlayMoney(currency)),
  play: rows.filter(({ currency }) => isPlayMoney(currency)),
});

/** A file has one list, so there a column tells them apart, and play money comes last. */
export const labelled = <Row>(real: Row[], play: Row[]) => [
  ...real.map((row) => ({ money: 'real', ...row })),
  ...play.map((row) => ({ money: 'play', ...row })),
];
