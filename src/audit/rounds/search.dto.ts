import { In, optional, orNull, Out, Paged, PageOf, PeriodQuery } from '../../infra/http';
import {
  currency,
  gameId,
  integer,
  list,
  money,
  playerId,
  reason,
  tableId,
  time,
  uuid,
} from '../../infra/validation';
import { RoundHeading, roundStatus } from '../../rounds';
import { Owed } from '../../wallet';

/** The filters that searches and exports share. */
export class RoundSelection extends PeriodQuery {
  @In(playerId, 'Rounds in which this player had a stake.', optional) playerId?: string;
  @In(uuid, 'Rounds in which this session bet or acted.', optional) sessionId?: string;
  @In(tableId, 'Rounds at this table.', optional) tableId?: string;
  @In(gameId, 'Rounds of this game.', optional) gameId?: string;
  @In(
    roundStatus,
    'Rounds with this status. `open` finds every round that has not ended.',
    optional,
  )
  status?: string;
}

const sum = integer(0, Number.MAX_SAFE_INTEGER, 10_000);

export class RoundFilter extends RoundSelection {
  @In(currency, 'Rounds in this currency.', optional) currency?: string;
  @In(sum, 'The least total stake. With `playerId`, only that player’s stakes count.', optional)
  minStaked?: number;
  @In(sum, 'The greatest total stake.', optional) maxStaked?: number;
  @In(sum, 'The least total payout. With `playerId`, only that player’s payouts count.', optional)
  minPaid?: number;
  @In(sum, 'The greatest total payout.', optional) maxPaid?: number;
}

export class RoundSearch extends Paged(RoundFilter) {}

export class RoundSummary extends RoundHeading {
  @Out(list(playerId), 'Ordered by each player’s lowest seat.') playerIds!: string[];
  @Out(money, 'All stakes of all players. A free chip counts as 0.') staked!: number;
  @Out(money, 'All payouts to all players.') paid!: number;
  @Out(money, 'In a search by `playerId`, that player’s stakes.', optional) playerStaked?: number;
  @Out(money, 'In a search by `playerId`, that player’s payouts.', optional) playerPaid?: number;
  @Owed('This is for all players of the round.') owed!: number;
  @Out(money, 'In a search by `playerId`, that player’s part of `owed`.', optional)
  playerOwed?: number;
  @Out(money, 'The value of all free chips that were bet.') freeChipValue!: number;
  @Out(money, 'In a search by `playerId`, the value of that player’s free chips.', optional)
  playerFreeChipValue?: number;
  @Out(time, 'When betting closes or the turn times out. Null once it has ended.', orNull)
  deadline!: string | null;
  @Out(reason, 'Null unless it is void.', orNull) voidReason!: string | null;
}

export class RoundSummaryPage extends PageOf(RoundSummary) {}
