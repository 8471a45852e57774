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
import { Balance, BalanceVersion, BonusBalance, Owed } from '../wallet';
import { action, Dealer, FeltSeat, RoundEvent } from './felt.dto';
import { clientSeed, hex32 } from './round-request.dto';

/** No round is `open`. Searches take it, and a type of their own would break generated clients. */
export const roundStatus = choice('RoundStatus', [...ROUND_STATUSES, 'open']);

class Seat extends FeltSeat {
  @Out(flag, 'The seat belongs to this player.') mine!: boolean;
}

class TurnOption {
  @Out(action, 'The action to send.') action!: string;
  @Out(money, 'The further stake that the action needs.') cost!: number;
}

class Turn {
  @Out(small(0), 'Send this step with the action.') step!: number;
  @Out(small(1), 'The seat whose turn it is.') seat!: number;
  @Out(small(0), 'The seat’s hand, from 0 at the left.') hand!: number;
  @Out(time, 'When the server plays `decline` or `stand` for the player.') deadline!: string;
  @Out(
    list(object(TurnOption)),
    'The actions that the rules allow. The player may lack the money for some.',
  )
  options!: TurnOption[];
}

class SeatSeed {
  @Out(small(1), 'The player’s lowest seat.') seat!: number;
  @Out(clientSeed, 'Null if the player sent no seed.', orNull) clientSeed!: string | null;
}

class Fairness {
  @Out(hex32, 'The SHA-256 of the server seed, published before the bet.') serverSeedHash!: string;
  @Out(list(clientSeed), 'The seeds that were sent, ordered by each player’s lowest seat.')
  clientSeeds!: string[];
  @Out(list(object(SeatSeed)), 'Each player’s seed, under that player’s lowest seat.')
  seatSeeds!: SeatSeed[];
  @Out(hex32, 'The server seed. Null until the round ends.', orNull) serverSeed!: string | null;
  @Out(hex32, 'The commitment to the next round.') nextServerSeedHash!: string;
}

/** What the player's view, the search result and the record of a round have in common. */
export class RoundHeading {
  @Out(uuid, 'The round.') id!: string;
  @Out(tableId, 'The table.') tableId!: string;
  @Out(gameId, 'The game.') gameId!: string;
  @Out(currency, 'The currency of every amount.') currency!: string;
  @Out(
    roundStatus,
    'Only a shared table has the status `betting`. No round has the status `open`, which is a filter for searches.',
  )
  status!: RoundStatus;
  @Out(time, 'When the first bet was placed.') startedAt!: string;
  @Out(time, 'When the round ended. Null while the round is open.', orNull) endedAt!: string | null;
}

@ApiSchema({ name: 'Round' })
export class RoundView extends RoundHeading {
  @Out(object(Dealer), 'The dealer’s hand.') dealer!: Dealer;
  @Out(list(object(Seat)), 'The seats with a bet, lowest first.') seats!: Seat[];
  @Out(
    object(Turn),
    'The decision that the round waits for. Null during betting and after the end.',
    orNull,
  )
  turn!: Turn | null;
  @Out(time, 'When betting closes. Null unless betting is open.', orNull) bettingClosesAt!:
    string | null;
  @Out(list(object(RoundEvent)), 'All events so far, in order.') events!: RoundEvent[];
  @Out(object(Fairness), 'The seeds, which prove the shuffle.') fairness!: Fairness;
  @Out(money, 'All that this player has staked.') staked!: number;
  @Out(money, 'This player’s payout. The player’s wallet may not have the money yet: see `owed`.')
  paid!: number;
  @Balance('This player’s balance now.') balance!: number | null;
  @BonusBalance() bonusBalance?: number;
  @BalanceVersion() balanceVersion!: number | null;
  @Owed('This counts only this player, in this round.') owed!: number;
  @Out(
    text('ventuno round receipt v1\nlog ventuno/acme\n…'),
    'A signed note of the round so far. Keep the reply, for `ventuno verify --receipts`. Absent in lists, and for a round that was edited in the database.',
    optional,
  )
  receipt?: string;

  @Out(
    small(4),
    'Staff finished the round, and played the timeouts from this `seq` on. Only `listRounds` and a round’s document have this field.',
    optional,
  )
  finishedFromSeq?: number;
}

export class Totals {
  @Out(large(3), 'The number of settled rounds.') rounds!: number;
  @Out(money, 'The player’s stakes in those rounds.') staked!: number;
  @Out(money, 'The player’s payouts in those rounds, including any that are still owed.')
  paid!: number;
}

export class HistoryTotals extends Totals {
  @Out(currency, 'The currency of the amounts.') currency!: string;
}

export class RoundPage extends PageOf(RoundView) {
  @Out(
    list(object(HistoryTotals)),
    'The totals of all pages, by currency. Only the first page has totals, and only with `from` or `to`.',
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
