import { In, optional, Out } from '../infra/http';
import { integer, list, object, playerId } from '../infra/validation';
import { SummedQuery, SummedReport } from './report.dto';
import { PlayerResult } from './statement.dto';

export const TOP_PLAYERS = 10;

export class TopPlayersQuery extends SummedQuery {
  @In(
    integer(1, 100, TOP_PLAYERS),
    `The most winners, and the most losers, in each currency. The default is ${TOP_PLAYERS}.`,
    optional,
  )
  limit?: number;
}

export class TopPlayer extends PlayerResult {
  @Out(playerId, 'The player.') playerId!: string;
}

export class TopPlayers {
  @Out(list(object(TopPlayer)), 'By currency, with the largest net win first.')
  winners!: TopPlayer[];
  @Out(list(object(TopPlayer)), 'By currency, with the largest net loss first.')
  losers!: TopPlayer[];
}

export class TopPlayersReport extends SummedReport {
  @Out(object(TopPlayers), 'Real money.') real!: TopPlayers;
  @Out(object(TopPlayers), 'Play money.') play!: TopPlayers;
}
