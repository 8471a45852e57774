import { In, optional, Out } from '../infra/http';
import {
  currency,
  gameId,
  integer,
  large,
  list,
  money,
  object,
  playerId,
  tableId,
  time,
  uuid,
} from '../infra/validation';
import { roundStatus, seat, SideBet } from '../rounds';

export const ROUNDS_A_PAGE = 500;

export class FeedQuery {
  @In(
    integer(0, Number.MAX_SAFE_INTEGER),
    'The `nextIndex` of the previous page. The default is 0.',
    optional,
  )
  fromIndex?: number;
  @In(
    integer(1, ROUNDS_A_PAGE, ROUNDS_A_PAGE),
    `The most rounds on a page. The default is ${ROUNDS_A_PAGE}.`,
    optional,
  )
  limit?: number;
}

class FeedSideBet extends SideBet {
  @Out(seat, 'Its seat.') seat!: number;
}

export class FeedItem {
  @Out(large(17), 'The round’s index in the log. All rows of one round have the same index.')
  index!: number;
  @Out(uuid, 'The round.') roundId!: string;
  @Out(playerId, 'The player.') playerId!: string;
  @Out(uuid, 'The session that placed the bet.') sessionId!: string;
  @Out(tableId, 'Its table.') tableId!: string;
  @Out(gameId, 'Its game.') gameId!: string;
  @Out(currency, 'The currency of the amounts.') currency!: string;
  @Out(roundStatus, '`settled` or `void`.') status!: string;
  @Out(time, 'When its first bet was placed.') startedAt!: string;
  @Out(time, 'When it ended.') endedAt!: string;
  @Out(list(seat), 'The player’s seats.') seats!: number[];
  @Out(money, 'All of the player’s stakes.') staked!: number;
  @Out(money, 'The player’s payout.') paid!: number;
  @Out(list(object(FeedSideBet)), 'The player’s side bets, which `staked` and `paid` include.')
  sideBets!: FeedSideBet[];
}

export class Feed {
  @Out(list(object(FeedItem)), 'Oldest first, with whole rounds only. Empty if nothing is new.')
  items!: FeedItem[];
  @Out(large(500), 'The `fromIndex` of the next request.') nextIndex!: number;
}
