import { ApiSchema } from '@nestjs/swagger';
import { ROUND_STATUSES, type RoundStatus } from '../game/engine';
import { optional, orNull, Out, PageOf } from '../infra/http';
import {
  choice,
  currency,
  flag,
  gameId,
  large,
  list,
  money,
  object,
  small,
  tableId,
  text,
  time,
  uuid,
} from '../infra/validation';
import { Balance, Owed } from '../wallet';
import { action, Dealer, FeltSeat, RoundEvent } from './felt.dto';
import { clientSeed, hex32 } from './round-request.dto';

/** No round is `open`. Searches take it, and a type of their own would break generated clients. */
export const roundStatus = choice('RoundStatus', [...ROUND_STATUSES, 'open']);

class Seat extends FeltSeat {
  @Out(flag, 'It is this player’s.') mine!: boolean;
}

class TurnOption {
  @Out(action, 'What to send.') action!: string;
  @Out(money, 'The further stake that it takes.') cost!: number;
}

class Turn {
  @Out(small(0), 'Send it with the action.') step!: number;
  @Out(small(1), 'The seat to decide.') seat!: number;
  @Out(small(0), 'The seat’s hand, from 0 at the left.') hand!: number;
  @Out(time, 'When it is played as `decline` or `stand`.') deadline!: string;
  @Out(list(object(TurnOption)), 'By the rules alone, affordable or not.') options!: TurnOption[];
}

class SeatSeed {
  @Out(small(1), 'The player’s lowest seat.') seat!: number;
  @Out(clientSeed, 'Null if none was sent.', orNull) clientSeed!: string | null;
}

class Fairness {
  @Out(hex32, 'The SHA-256 of the server seed, published before the bet.') serverSeedHash!: string;
  @Out(list(clientSeed), 'Ordered by each player’s lowest seat.') clientSeeds!: string[];
  @Out(list(object(SeatSeed)), 'The same, one for each player.') seatSeeds!: SeatSeed[];
  @Out(hex32, 'Set when the round ends.', orNull) serverSeed!: string | null;
  @Out(hex32, 'The commitment to the round after this one.') nextServerSeedHash!: string;
}

/** What the player's view, the search result and the record of a round have in common. */
export class RoundHeading {
  @Out(uuid, 'The round.') id!: string;
  @Out(tableId, 'Its table.') tableId!: string;
  @Out(gameId, 'Its game.') gameId!: string;
  @Out(currency, 'The currency of every amount.') currency!: string;
  @Out(roundStatus, '`betting` occurs at shared tables only, and `open` is only for searches.')
  status!: RoundStatus;
  @Out(time, 'When the first bet was placed.') startedAt!: string;
  @Out(time, 'Null while it is open.', orNull) endedAt!: string | null;
}

@ApiSchema({ name: 'Round' })
export class RoundView extends RoundHeading {
  @Out(object(Dealer), 'The dealer’s hand.') dealer!: Dealer;
  @Out(list(object(Seat)), 'The seats with a bet, lowest first.') seats!: Seat[];
  @Out(object(Turn), 'Null while betting and once over.', orNull) turn!: Turn | null;
  @Out(time, 'Null unless betting is open.', orNull) bettingClosesAt!: string | null;
  @Out(list(object(RoundEvent)), 'All so far, in order.') events!: RoundEvent[];
  @Out(object(Fairness), 'What proves the shuffle.') fairness!: Fairness;
  @Out(money, 'All that this player has staked.') staked!: number;
  @Out(money, 'All that this player gets back. Their wallet may not have it yet: see `owed`.')
  paid!: number;
  @Balance('This player’s balance now.') balance!: number | null;
  @Owed('of this player in this round') owed!: number;
  @Out(
    text('ventuno round receipt v1\nlog ventuno/acme\n…'),
    'A signed note of the round so far. Keep the reply, for `ventuno verify --receipts`. Absent in lists, and for a round that was edited in the database.',
    optional,
  )
  receipt?: string;
}

export class Totals {
  @Out(large(3), 'Settled rounds.') rounds!: number;
  @Out(money, 'All that the player staked in them.') staked!: number;
  @Out(money, 'All that they get back, whether or not their wallet has it yet.') paid!: number;
}

export class HistoryTotals extends Totals {
  @Out(currency, 'The currency of the amounts.') currency!: string;
}

export class RoundPage extends PageOf(RoundView) {
  @Out(
    list(object(HistoryTotals)),
    'Of all pages, by currency. Only on the first page, and only with `from` or `to`.',
    optional,
  )
  totals?: HistoryTotals[];

  @Out(
    list(currency),
    'The currencies that are left out of `totals`, because a sum passes 2^53. Absent if there are none.',
    optional,
  )
  currenciesTooLarge?: string[];
}
