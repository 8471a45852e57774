import { type Action, ACTIONS, MAX_SEATS } from '../game/engine';
import { CLIENT_SEED_PATTERN, HEX_32_PATTERN } from '../game/fairness';
import { In, optional, Paged, PeriodQuery } from '../infra/http';
import {
  amount,
  choice,
  integer,
  list,
  matching,
  object,
  tableId,
  uuid,
} from '../infra/validation';
import { SIDE_BET_LIST_SIZE, sideBetKind } from '../tables';

export const seat = integer(1, MAX_SEATS);
export const clientSeed = matching(
  CLIENT_SEED_PATTERN,
  '1 to 64 of A-Z, a-z, 0-9, _ and -',
  'NEW-RANDOM-VALUE',
);
export const hex32 = matching(
  HEX_32_PATTERN,
  '64 lower-case hex digits',
  '66687aadf862bd776c8fc18b8e9f8e20089714856ee233b3902a591d0d5f2925',
);

export class NewSideBet {
  @In(sideBetKind, 'A kind of side bet that the game offers.') kind!: string;
  @In(amount, 'The stake, from the table’s `minSideBet` to its `maxSideBet`.') amount!: number;
}

export const newSideBets = list(object(NewSideBet), SIDE_BET_LIST_SIZE);

export class Bet {
  @In(seat, 'The seat. The default is the lowest free seat.', optional) seat?: number;
  @In(amount, 'The stake, in minor units.') amount!: number;
  @In(newSideBets, 'The seat’s side bets, with at most one of each kind.', optional)
  sideBets?: NewSideBet[];
  @In(uuid, 'Bets a free chip from this grant. `amount` must be the chip’s value.', optional)
  grantId?: string;
}

export class NewRound {
  @In(list(object(Bet), { minItems: 1, maxItems: MAX_SEATS }), 'One bet for each seat.')
  bets!: Bet[];
  @In(
    clientSeed,
    'A new random value, which goes into the shuffle. Without it, the server could choose the cards.',
    optional,
  )
  clientSeed?: string;

  @In(
    hex32,
    'The commitment that the player saw. If the commitment has changed, the bet gets `stale_seed`.',
    optional,
  )
  serverSeedHash?: string;
}

export class NewAction {
  @In(choice('Action', ACTIONS), 'One of the turn’s options.') action!: Action;

  @In(integer(0, 2 ** 31 - 1), 'The turn’s `step`, which makes a repeat harmless.')
  step!: number;
}

export class HistoryQuery extends Paged(PeriodQuery) {
  @In(tableId, 'Only rounds at this table.', optional) tableId?: string;
}
