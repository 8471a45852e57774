import { ApiSchema } from '@nestjs/swagger';
import type { Time } from '../infra/common';
import { In, optional, orNull, Out, Paged, PageOf, PeriodQuery, toDto } from '../infra/http';
import {
  amount,
  currency,
  integer,
  label,
  list,
  money,
  object,
  oneOfGrowing,
  playerId,
  reason,
  small,
  tableId,
  time,
  uuid,
} from '../infra/validation';
import { isCancelled, remainingOf } from './free-chips';
import type { Grant } from './grant.entity';

export const campaign = label(100, 'Welcome, January');

export class NewGrants {
  @In(list(playerId, { minItems: 1, maxItems: 1000 }), 'The players. Each player gets one grant.')
  playerIds!: string[];
  @In(currency, 'The currency of the chips.') currency!: string;
  @In(
    amount,
    'The value of one chip. A table takes a chip only if the table takes a bet of this value.',
  )
  amount!: number;
  @In(integer(1, 10_000, 5), 'How many chips each player gets.') count!: number;
  @In(time, 'When unused chips expire.') expiresAt!: Time;
  @In(reason, 'Why the chips are given, for the auditor.') reason!: string;
  @In(
    list(tableId, { minItems: 1, maxItems: 100 }),
    'The tables that take the chips. By default, every table of the currency does.',
    optional,
  )
  tableIds?: string[];
  @In(campaign, 'The name under which reports show these chips.', optional) campaign?: string;
}

@ApiSchema({ name: 'Grant' })
export class GrantView {
  @Out(uuid, 'The grant. A bet names it as `grantId`.') id!: string;
  @Out(playerId, 'The player.') playerId!: string;
  @Out(currency, 'The currency of the chips.') currency!: string;
  @Out(money, 'The value of one chip.') amount!: number;
  @Out(small(5), 'How many chips were given.') count!: number;
  @Out(
    small(3),
    'How many chips have not been used. The player can bet them only while the grant is `active`.',
  )
  remaining!: number;
  @Out(
    oneOfGrowing(['active', 'used', 'expired', 'cancelled']),
    'A `used` grant becomes `active` again if a chip returns after a push or a void.',
  )
  status!: string;
  @Out(
    list(tableId),
    'The tables that take the chips. Null for every table of the currency.',
    orNull,
  )
  tableIds!: string[] | null;
  @Out(campaign, 'Null if the grant has no campaign.', orNull) campaign!: string | null;
  @Out(reason, 'Why the chips were given.') reason!: string;
  @Out(time, 'When the chips were given.') createdAt!: string;
  @Out(time, 'When unused chips expire.') expiresAt!: string;
  @Out(time, 'Null unless the grant was cancelled.', orNull) cancelledAt!: string | null;
}

export class Grants {
  @Out(list(object(GrantView)), 'One grant for each player, in the order of `playerIds`.')
  items!: GrantView[];
}

export class GrantPage extends PageOf(GrantView) {}

export class GrantFilter extends PeriodQuery {
  @In(playerId, 'Only this player’s grants.', optional) playerId?: string;
  @In(campaign, 'Only the grants of this campaign.', optional) campaign?: string;
}

export class GrantSearch extends Paged(GrantFilter) {}

function statusOf(grant: Grant, now: Time): string {
  if (remainingOf(grant) === 0) return 'used';
  if (isCancelled(grant)) return 'cancelled';
  return grant.expiresAt <= now ? 'expired' : 'active';
}

export const viewOfGrant = (grant: Grant, now: Time): GrantView =>
  toDto(GrantView, {
    ...grant,
    remaining: remainingOf(grant),
    status: statusOf(grant, now),
    cancelledAt: isCancelled(grant) ? grant.endsAt : null,
  });
