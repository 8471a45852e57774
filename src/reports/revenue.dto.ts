import { VOID_SIGNIFICANCE } from '../game/analysis';
import { In, optional, orNull, Out } from '../infra/http';
import {
  currency,
  flag,
  gameId,
  large,
  list,
  money,
  object,
  playerId,
  real,
  reason,
  tableId,
  text,
  time,
  uuid,
} from '../infra/validation';
import { KeyName } from '../operators';
import { sumFieldsOf, SummedQuery, SummedReport } from './report.dto';

export class RevenueTotal {
  @Out(currency, 'The currency of the amounts.') currency!: string;
  @Out(large(120), 'Rounds settled.') rounds!: number;
  @Out(money, 'All that was staked in the settled rounds.') stakes!: number;
  @Out(money, 'All that was paid in the settled rounds.') payouts!: number;
  @Out(money, 'Stakes less payouts.') grossGamingRevenue!: number;
  @Out(large(1), 'Rounds voided.') voids!: number;
  @Out(money, 'The stakes that void rounds gave back.') refunds!: number;
  @Out(money, 'The part of `stakes` that was on side bets.') sideBetStakes!: number;
  @Out(money, 'The part of `payouts` that was for side bets.') sideBetPayouts!: number;
  @Out(money, 'The part of the revenue that came from side bets.') sideBetRevenue!: number;
  @Out(money, 'The rest of the revenue.') mainGameRevenue!: number;
  @Out(money, 'The part of `payouts` that free chips won. This is what the chips cost.')
  freeChipPayouts!: number;
  @Out(money, 'The revenue without free chips: `grossGamingRevenue` plus `freeChipPayouts`.')
  cashRevenue!: number;
  @Out(money, 'The part of `stakes` that the operator’s own wallet took from bonus money.')
  bonusStaked!: number;
}

export const REVENUE_SUMS = sumFieldsOf(RevenueTotal);

export class RevenueRow extends RevenueTotal {
  @Out(text('2027-01-15'), 'The day on which the rounds ended.') day!: string;
  @Out(gameId, 'The game.') gameId!: string;
  @Out(tableId, 'The table.') tableId!: string;
}

/** The prices are null for a round that does not replay. */
export class Intervention {
  @Out(uuid, 'The round.') roundId!: string;
  @Out(time, 'When it was ended.') at!: string;
  @Out(gameId, 'Its game.') gameId!: string;
  @Out(tableId, 'Its table.') tableId!: string;
  @Out(currency, 'Its currency.') currency!: string;
  @Out(uuid, 'The key that ended the round. Null for the command line.', orNull) keyId!:
    string | null;
  @KeyName() keyName!: string | null;
  @Out(reason, 'The reason that was given.') reason!: string;
  @Out(money, 'All cash stakes, if play had continued by the strategy chart.', orNull)
  wouldHaveStaked!: number | null;
  @Out(money, 'All payouts, if play had continued by the strategy chart.', orNull) wouldHavePaid!:
    number | null;
  @Out(
    money,
    'What the house gained, compared with that play. A free chip that returns counts as half its value.',
    orNull,
  )
  houseGain!: number | null;
}

export class VoidedRound extends Intervention {
  @Out(money, 'The stakes that it gave back.') refund!: number;
}

export class FinishedRound extends Intervention {
  @Out(money, 'What the round paid.') paid!: number;
}

export class VoidsOfKey {
  @Out(uuid, 'The key. Null for the command line.', orNull) keyId!: string | null;
  @KeyName() keyName!: string | null;
  @Out(currency, 'The currency.') currency!: string;
  @Out(large(33), 'How many of the key’s voids could be priced.') voids!: number;
  @Out(money, 'What the house gained from those voids.') houseGain!: number;
  @Out(real(0.0002), 'The chance of such a gain if the voids did not depend on the cards.')
  pValue!: number;
  @Out(flag, `A warning: \`pValue\` is below ${VOID_SIGNIFICANCE}.`) favoursHouse!: boolean;
}

export class Revenue {
  @Out(list(object(RevenueRow)), 'By day, game, table and currency.') rows!: RevenueRow[];
  @Out(list(object(RevenueTotal)), 'The totals, by currency.') totals!: RevenueTotal[];
  @Out(list(object(VoidedRound)), 'Each void round, oldest first.') voids!: VoidedRound[];
  @Out(list(object(FinishedRound)), 'Each round that an operator finished, oldest first.')
  finishes!: FinishedRound[];
  @Out(list(object(VoidsOfKey)), 'The voids by key and currency.') voidsByKey!: VoidsOfKey[];
}

export class RevenueReport extends SummedReport {
  @Out(object(Revenue), 'Real money.') real!: Revenue;
  @Out(object(Revenue), 'Play money.') play!: Revenue;
}

export class PlayerRevenueQuery extends SummedQuery {
  @In(playerId, 'Only this player.', optional) playerId?: string;
}

/** A shared round counts for each of its players, with their own part of its money. */
export class PlayerRevenue extends RevenueTotal {
  @Out(playerId, 'The player.') playerId!: string;
}

export class PlayerRevenueReport extends SummedReport {
  @Out(list(object(PlayerRevenue)), 'Real money, by player and currency.') real!: PlayerRevenue[];
  @Out(list(object(PlayerRevenue)), 'Play money.') play!: PlayerRevenue[];
}
