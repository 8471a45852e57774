import { ApiSchema } from '@nestjs/swagger';
import { Reasoned } from '../access/operator.dto';
import { CALENDAR_UNITS } from '../platform/calendar';
import { In, optional, orNull, Out } from '../platform/http/fields';
import {
  choice,
  currency,
  flag,
  integer,
  list,
  money,
  object,
  playerId,
  time,
  timeZone,
} from '../platform/http/kinds';
import { MAX_BALANCE } from '../platform/money';
import { type Limit, LIMIT_KINDS } from './player.entity';

@ApiSchema({ name: 'Limit' })
class LimitFields implements Limit {
  @In(
    choice('LimitKind', LIMIT_KINDS),
    '`stake` bounds all that is staked; `loss` bounds stakes less payouts.',
  )
  kind!: Limit['kind'];

  @In(choice('LimitPeriod', CALENDAR_UNITS), 'A calendar period; weeks begin on Monday.')
  period!: Limit['period'];

  @In(currency, 'The currency that it counts.') currency!: string;
  @In(integer(0, MAX_BALANCE, 50_000), 'The most allowed in one period.') amount!: number;
}

export class ProtectionChange extends Reasoned {
  @In(flag, 'Blocks the player’s bets, or lifts the block.', optional) blocked?: boolean;

  @In(time, 'With `blocked`, when the block lifts. Without it the block is for good.', optional)
  blockedUntil?: string;

  @In(
    list(object(LimitFields), { minItems: 0, maxItems: 60 }),
    'Replaces all of the player’s limits.',
    optional,
  )
  limits?: Limit[];

  @In(timeZone, 'Where the limits’ periods begin; UTC at first.', optional) timeZone?: string;
}

export class LimitUse extends LimitFields {
  @Out(money, 'So far this period, open stakes included. A net win is a negative loss.')
  used!: number;
  @Out(time, 'When the next period begins.') resetsAt!: string;
}

@ApiSchema({ name: 'Player' })
export class PlayerView {
  @Out(playerId, 'The player.') playerId!: string;
  @Out(flag, 'Whether bets are refused now.') blocked!: boolean;
  @Out(time, 'Null when not blocked, or blocked for good.', orNull) blockedUntil!: string | null;
  @Out(list(object(LimitUse)), 'The limits in force.') limits!: LimitUse[];
  @Out(timeZone, 'Where the limits’ periods begin.') timeZone!: string;
}
