import type { Type } from '@nestjs/common';
import { ApiSchema } from '@nestjs/swagger';
import type { Time } from '../infra/common';
import { fieldsOf, In, optional, orNull, Out, PeriodQuery } from '../infra/http';
import { currency, flag, large, list, object, time, timeZone } from '../infra/validation';
import { operatorName } from '../operators';

export class SummedQuery extends PeriodQuery {
  @In(
    flag,
    'Read every row, and no rollup (a stored sum). With many rounds this is slow.',
    optional,
  )
  full?: boolean;
}

export class ReportPeriod {
  @Out(operatorName, 'The operator.')
  operator!: string;

  @Out(time, 'The first moment of the period. Null if the period has no start.', orNull)
  from!: Time | null;

  @Out(time, 'The first moment after the period. Null if the period runs until now.', orNull)
  to!: Time | null;

  @Out(timeZone, 'The time zone in which days begin.')
  timeZone!: string;

  @Out(time, 'When the report was made.')
  generatedAt!: Time;
}

export class MoneyReport extends ReportPeriod {
  @Out(
    list(currency),
    'The currencies that are left out, because a sum passes 2^53 and a JSON number would round it. The CSV files have every currency and every digit.',
  )
  currenciesTooLarge!: string[];
}

/** How much of a report came from rollups, and when those rollups were last checked. */
@ApiSchema({ name: 'Sweep' })
export class RollupCoverage {
  @Out(
    large(430),
    'How many rollups the report used. A rollup is a stored sum of many rows. With 0, every row was read.',
  )
  stretches!: number;

  @Out(time, 'The end of the last rollup that the report used.', orNull)
  summedUntil!: string | null;

  @Out(
    time,
    'Each rollup was compared with its rows at or after this time. A later edit of those rows does not change the figures.',
    orNull,
  )
  checkedSince!: string | null;

  @Out(
    large(0),
    'How many rollups were edited, or differ from their rows. The report read those rows instead.',
  )
  sumsUnlikeRows!: number;
}

export class SummedReport extends MoneyReport {
  @Out(
    object(RollupCoverage),
    'How much of the report came from rollups, and when those rollups were checked.',
  )
  sweep!: RollupCoverage;
}

/** The fields of a class that holds a currency and its sums. CSV files have them in this order. */
export const sumFieldsOf = <Sums extends { currency: string }>(dto: Type<Sums>) =>
  fieldsOf(dto).filter((field) => field !== 'currency') as Exclude<keyof Sums, 'currency'>[];
