import { ApiSchema } from '@nestjs/swagger';
import { CALENDAR_UNITS, MAX_BALANCE } from '../infra/common';
import { In, optional, orNull, Out, Paged, PageOf } from '../infra/http';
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
} from '../infra/validation';
import { Reasoned } from '../operators';
import { type Limit, LIMIT_KINDS, type LimitKey, MAX_LIMITS } from './player.entity';

@ApiSchema({ name: 'LimitKey' })
class LimitKeyFields implements LimitKey {
  @In(
    choice('LimitKind', LIMIT_KINDS),
    'A `stake` limit counts all stakes. A `loss` limit counts stakes less payouts.',
  )
  kind!: Limit['kind'];

  @In(choice('LimitPeriod', CALENDAR_UNITS), 'A calendar period. Weeks begin on Monday.')
  period!: Limit['period'];

  @In(currency, 'The currency that it counts.') currency!: string;
}

@ApiSchema({ name: 'Limit' })
class LimitFields extends LimitKeyFields implements Limit {
  @In(integer(0, MAX_BALANCE, 50_000), 'The most allowed in one period.') amount!: number;
}

export class ProtectionChange extends Reasoned {
  @In(
    {
      ...list(object(LimitFields), { minItems: 1, maxItems: MAX_LIMITS }),
      expected: `a list of 1 to ${MAX_LIMITS} limits to add or change. Only removeLimits removes a limit`,
    },
    'Limits to add or change. The player’s other limits stay.',
    optional,
  )
  limits?: Limit[];

  @In(
    list(object(LimitKeyFields), { minItems: 0, maxItems: MAX_LIMITS }),
    'Limits to remove. A limit that the player does not have is ignored.',
    optional,
  )
  removeLimits?: LimitKey[];

  @In(
    timeZone,
    'The time zone of the limits’ periods, and of an exclusion’s plain date. A new player has UTC.',
    optional,
  )
  timeZone?: string;
}

export class Loosening {
  @Out(money, 'The new amount. Null if the limit is being removed.', orNull) amount!: number | null;
  @Out(time, 'When the change applies.') at!: string;
}

export class LimitInForce extends LimitFields {
  @Out(object(Loosening), 'A change that applies after the policy’s delay.', optional)
  loosens?: Loosening;
}

export class LimitUse extends LimitInForce {
  @Out(
    money,
    'The amount used in this period, including open stakes. For a `loss` limit, this is negative after a net win.',
  )
  used!: number;
  @Out(time, 'When the next period begins.') resetsAt!: string;
}

export class Protection {
  @Out(playerId, 'The player.') playerId!: string;
  @Out(flag, 'An exclusion is in force.') excluded!: boolean;
  @Out(
    time,
    'When the last exclusion ends. Null if the player is not excluded, or if an exclusion has no end.',
    orNull,
  )
  excludedUntil!: string | null;
  @Out(timeZone, 'The time zone of the limits’ periods.') timeZone!: string;
}

@ApiSchema({ name: 'Player' })
export class PlayerView extends Protection {
  @Out(list(object(LimitUse)), 'The limits in force.') limits!: LimitUse[];
}

export class PlayerSummary extends Protection {
  @Out(list(object(LimitInForce)), 'The limits in force.') limits!: LimitInForce[];
  @Out(time, 'Null if the player has never bet.', orNull) lastBetAt!: string | null;
}

export class PlayerSummaryPage extends PageOf(PlayerSummary) {}

export class PlayerFilter {
  @In(flag, 'Whether the player is excluded now.', optional) excluded?: boolean;
  @In(flag, 'Whether the player has a limit now.', optional) limited?: boolean;
}

export class PlayerSearch extends Paged(PlayerFilter) {}
