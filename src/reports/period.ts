import { clockIn, type Time } from '../infra/common';
import { orNull, Out } from '../infra/http';
import { currency, list, object, time, timeZone } from '../infra/validation';
import { operatorName } from '../operators';
import { RollupCoverage } from './rollups/rollup.dto';

/** What a report covers. */
export class ReportPeriod {
  @Out(operatorName, 'Whose report it is.') operator!: string;
  @Out(time, 'The first moment; null from the beginning.', orNull) from!: Time | null;
  @Out(time, 'The first moment after it; null up to now.', orNull) to!: Time | null;
  @Out(timeZone, 'Where days begin.') timeZone!: string;
  @Out(time, 'When it was made.') generatedAt!: Time;
}

export class MoneyReport extends ReportPeriod {
  @Out(
    list(currency),
    'The currencies that are left out, because a sum passes 2^53 and a JSON number would round it. The CSV files have every currency and every digit.',
  )
  currenciesTooLarge!: string[];
}

export class SummedReport extends MoneyReport {
  @Out(object(RollupCoverage), 'How far it rests on kept sums, and when those were checked.')
  sweep!: RollupCoverage;
}

/** Such as `revenue_acme_2027-01-01_2027-02-01_Europe-Rome_made-2027-02-01T080000Z`. */
export function fileNameOf(
  title: string,
  { operator, from, to, timeZone, generatedAt }: ReportPeriod,
): string {
  const [first, end] = [
    from ? clockIn(timeZone, from) : 'start',
    to ? clockIn(timeZone, to) : 'now',
  ];
  const parts = [
    title,
    operator,
    first,
    end,
    timeZone.replace(/[/_]/g, '-'),
    `made-${generatedAt.slice(0, 19)}Z`,
  ];
  return parts.join('_').replaceAll(':', '');
}

/** Play money is never shown in the same list as real money. */
export const splitBy =
  (isPlay: (currency: string) => boolean) =>
  <Row extends { currency: string }>(rows: Row[]) => ({
    real: rows.filter(({ currency }) => !isPlay(currency)),
    play: rows.filter(({ currency }) => isPlay(currency)),
  });

/** A file has one list, so there a column tells them apart, and play money comes last. */
export const labelled = <Row>(real: Row[], play: Row[]) => [
  ...real.map((row) => ({ money: 'real', ...row })),
  ...play.map((row) => ({ money: 'play', ...row })),
];
