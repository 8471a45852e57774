import { ApiSchema } from '@nestjs/swagger';
import { In, optional, orNull, Out, PageOf } from '../../infra/http';
import { dateOrTime, flag, oneOfGrowing, reason, time, uuid } from '../../infra/validation';
import { Reasoned } from '../../operators';
import { type Exclusion, EXCLUSION_KINDS } from './exclusion.entity';

const kind = oneOfGrowing(EXCLUSION_KINDS);

export class NewExclusion extends Reasoned {
  @In(kind, 'Only the kind `operator` can be lifted before its end.') kind!: Exclusion['kind'];
  @In(
    dateOrTime,
    'When the exclusion ends. A plain date is the start of that day in the player’s `timeZone`. It is required for a `time_out`.',
    optional,
  )
  until?: string;
}

@ApiSchema({ name: 'Exclusion' })
export class ExclusionView {
  @Out(uuid, 'The exclusion.') id!: string;
  @Out(kind, 'The kind of exclusion.') kind!: string;
  @Out(reason, 'Why it was made.') reason!: string;
  @Out(flag, 'It stops the player’s stakes now.') inForce!: boolean;
  @Out(time, 'When it was made.') createdAt!: string;
  @Out(time, 'When the exclusion ends. Lifting sets this time. Null if there is no end.', orNull)
  until!: string | null;
  @Out(
    time,
    'When the exclusion can first be lifted. Null if it cannot be lifted, or has already been lifted.',
    orNull,
  )
  liftableFrom!: string | null;
  @Out(time, 'When it was lifted.', orNull) liftedAt!: string | null;
}

export class OwnExclusion {
  @Out(oneOfGrowing(['self_exclusion', 'time_out']), 'The kind of exclusion.') kind!: string;
  @Out(time, 'When the exclusion ends. Null if there is no end.', orNull) until!: string | null;
}

export class ExclusionPage extends PageOf(ExclusionView) {}
