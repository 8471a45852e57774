import type { RoundStatus } from '../../engine/round';
import { In, optional, orNull, Out } from '../../platform/http/fields';
import { gameId, list, money, playerId, reason, tableId, uuid } from '../../platform/http/kinds';
import { PageOf, Paged, PeriodQuery } from '../../platform/http/paging';
import { RoundHeading, roundStatus } from '../../rounds/round.dto';

export class RoundFilter extends PeriodQuery {
  @In(playerId, 'Rounds in which this player had a stake.', optional) playerId?: string;
  @In(uuid, 'Rounds in which this session bet or acted.', optional) sessionId?: string;
  @In(tableId, 'Rounds at this table.', optional) tableId?: string;
  @In(gameId, 'Rounds of this game.', optional) gameId?: string;
  @In(roundStatus, 'Rounds in this state.', optional) status?: RoundStatus;
}

export class RoundSearch extends Paged(RoundFilter) {}

export class RoundSummary extends RoundHeading {
  @Out(list(playerId), 'Ordered by each player’s lowest seat.') playerIds!: string[];
  @Out(money, 'All stakes of all players.') staked!: number;
  @Out(money, 'All that came back.') paid!: number;
  @Out(reason, 'Null unless it is void.', orNull) voidReason!: string | null;
}

export class RoundSummaryPage extends PageOf(RoundSummary) {}
