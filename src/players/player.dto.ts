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
import { PageOf, PageQuery } from '../platform/http/paging';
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

export class Loosening {
  @Out(money, 'The new amount. Null if the limit is being removed.', orNull) amount!: number | null;
  @Out(time, 'From when.') at!: string;
}

export class LimitInForce extends LimitFields {
  @Out(object(Loosening), 'A change that waits out the policy’s delay.', optional)
  loosens?: Loosening;
}

export class LimitUse extends LimitInForce {
  @Out(money, 'So far this period, open stakes included. A net win is a negative loss.')
  used!: number;
  @Out(time, 'When the next period begins.') resetsAt!: string;
}

export class Protection {
  @Out(playerId, 'The player.') playerId!: string;
  @Out(
    flag,
    'The block of `PATCH /players/{playerId}` is in force. Bets are refused if this or `excluded` is true.',
  )
  blocked!: boolean;
  @Out(time, 'Null when not blocked, or blocked for good.', orNull) blockedUntil!: string | null;
  @Out(flag, 'An exclusion is in force.') excluded!: boolean;
  @Out(time, 'When the last of them ends. Null if there is none, or one has no end.', orNull)
  excludedUntil!: string | null;
  @Out(timeZone, 'Where the limits’ periods begin.') timeZone!: string;
}

@ApiSchema({ name: 'Player' })
export class PlayerView extends Protection {
  @Out(list(object(LimitUse)), 'The limits in force.') limits!: LimitUse[];
}

export class PlayerSummary extends Protection {
  @Out(list(object(LimitInForce)), 'The limits in force.') limits!: LimitInForce[];
  @Out(time, 'Null before the first.', orNull) lastBetAt!: string | null;
}

export class PlayerSummaryPage extends PageOf(PlayerSummary) {}

export class PlayerSearch extends PageQuery {
  @In(flag, 'Those who are blocked now, or who are not.', optional) blocked?: boolean;
  @In(flag, 'The same for exclusions.', optional) excluded?: boolean;
  @In(flag, 'The same for limits.', optional) limited?: boolean;
}
