import { ApiSchema } from '@nestjs/swagger';
import { In, optional, orNull, Out, PeriodQuery } from '../../infra/http';
import { flag, large, time } from '../../infra/validation';

export class SummedQuery extends PeriodQuery {
  @In(
    flag,
    'Read every row, and none of the kept sums. It takes longer the more rounds there are.',
    optional,
  )
  full?: boolean;
}

/** How much of a report came from rollups, and when those rollups were last checked. */
@ApiSchema({ name: 'Sweep' })
export class RollupCoverage {
  @Out(
    large(430),
    'Stretches of the period that were read by their sums. With 0, every row was read.',
  )
  stretches!: number;
  @Out(time, 'The end of the last of them.', orNull) summedUntil!: string | null;
  @Out(
    time,
    'Each was held against its rows at or after this time. A later edit of those rows does not change the figures.',
    orNull,
  )
  checkedSince!: string | null;
  @Out(
    large(0),
    'Stretches that were edited, or whose rows the sweep found edited. Their rows were read, and not their sums.',
  )
  sumsUnlikeRows!: number;
}
