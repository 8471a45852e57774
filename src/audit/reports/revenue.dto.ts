import { orNull, Out } from '../../platform/http/fields';
import {
  currency,
  gameId,
  large,
  list,
  money,
  object,
  reason,
  tableId,
  text,
  time,
  uuid,
} from '../../platform/http/kinds';
import { ReportPeriod } from './period';

export class RevenueTotal {
  @Out(currency, 'The currency of the amounts.') currency!: string;
  @Out(large(120), 'Rounds settled.') rounds!: number;
  @Out(money, 'All that was staked in them.') stakes!: number;
  @Out(money, 'All that came back.') payouts!: number;
  @Out(money, 'Stakes less payouts.') grossGamingRevenue!: number;
  @Out(large(1), 'Rounds voided.') voids!: number;
  @Out(money, 'The stakes that those gave back.') refunds!: number;
}

export class RevenueRow extends RevenueTotal {
  @Out(text('2027-01-15'), 'The day on which the rounds ended.') day!: string;
  @Out(gameId, 'The game.') gameId!: string;
  @Out(tableId, 'The table.') tableId!: string;
}

export class VoidedRound {
  @Out(uuid, 'The round.') roundId!: string;
  @Out(time, 'When it was voided.') at!: string;
  @Out(gameId, 'Its game.') gameId!: string;
  @Out(tableId, 'Its table.') tableId!: string;
  @Out(currency, 'Its currency.') currency!: string;
  @Out(money, 'The stakes that it gave back.') refund!: number;
  @Out(uuid, 'The key that did it; null for the command line.', orNull) keyId!: string | null;
  @Out(reason, 'Why.') reason!: string;
}

export class Revenue {
  @Out(list(object(RevenueRow)), 'By day, game, table and currency.') rows!: RevenueRow[];
  @Out(list(object(RevenueTotal)), 'By currency.') totals!: RevenueTotal[];
  @Out(list(object(VoidedRound)), 'Each void round, oldest first.') voids!: VoidedRound[];
}

export class RevenueReport extends ReportPeriod {
  @Out(object(Revenue), 'Real money.') real!: Revenue;
  @Out(object(Revenue), 'Play money.') play!: Revenue;
}
