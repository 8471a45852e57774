import { only, type Reader } from '../../platform/database/database';
import { sql } from '../../platform/database/sql';
import { checkTimeZone } from '../../platform/database/time-zones';
import { In, optional, orNull, Out } from '../../platform/http/fields';
import { time, timeOrDate, timeZone } from '../../platform/http/kinds';
import { PLAY_MONEY } from '../../platform/money';
import { isPlainDate, parseTime, type Time } from '../../platform/time';

/** A plain date stays as it is until the time zone is known. */
const bound = {
  ...timeOrDate,
  normalize: (text: string) => (isPlainDate(text) ? text : parseTime(text)),
};

export class ReportQuery {
  @In(bound, 'The first moment: a time with any offset, or a date in `timeZone`.', optional)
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
  // Midnight of the first date of all falls before year 1 east of Greenwich.
  const instant = (text?: string) =>
    text && isPlainDate(text)
      ? sql`greatest(${text}::timestamp AT TIME ZONE ${timeZone}, '0001-01-01Z')`
      : sql`${text ?? null}::timestamptz`;
  const bounds = await database.rows(
    sql<ReportPeriod>`SELECT ${instant(query.from)} AS from, ${instant(query.to)} AS to`,
  );
  return { ...only(bounds), timeZone };
}

/** Play money is never shown in the same list as real money. */
export const byMoney = <Row extends { currency: string }>(rows: Row[]) => ({
  real: rows.filter(({ currency }) => currency !== PLAY_MONEY),
  play: rows.filter(({ currency }) => currency === PLAY_MONEY),
});

/** A file has one list, so there a column tells them apart, and play money comes last. */
export const labelled = <Row>(real: Row[], play: Row[]) => [
  ...real.map((row) => ({ money: 'real', ...row })),
  ...play.map((row) => ({ money: 'play', ...row })),
];
