import { ApiSchema } from '@nestjs/swagger';
import { In, optional, orNull, Out, PageOf } from '../../infra/http';
import { dateOrTime, flag, oneOfGrowing, reason, time, uuid } from '../../infra/validation';
import { Reasoned } from '../../operators';
import { type Exclusion, EXCLUSION_KINDS } from './exclusion.entity';

const kind = oneOfGrowing(EXCLUSION_KINDS);

export class NewExclusion extends Reasoned {
  @In(kind, 'Only an `operator` one can be lifted before its end.') kind!: Exclusion['kind'];
  @In(
    dateOrTime,
    'When it ends. A plain date is the start of that day in the player’s `timeZone`. A `time_out` needs one.',
    optional,
  )
  until?: string;
}

@ApiSchema({ name: 'Exclusion' })
export class ExclusionView {
  @Out(uuid, 'The exclusion.') id!: string;
  @Out(kind, 'Whose wish it is.') kind!: string;
  @Out(reason, 'Why it was made.') reason!: string;
  @Out(flag, 'It stops the player’s stakes now.') inForce!: boolean;
  @Out(time, 'When it was made.') createdAt!: string;
  @Out(time, 'When it ends or ended, as it was made or lifted. Null for no set time.', orNull)
  until!: string | null;
  @Out(time, 'From when it can be lifted. Null if it cannot, or has been.', orNull) liftableFrom!:
    string | null;
  @Out(time, 'When it was lifted.', orNull) liftedAt!: string | null;
}

export class ExclusionPage extends PageOf(ExclusionView) {}
