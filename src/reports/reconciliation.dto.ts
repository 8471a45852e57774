import { ApiSchema } from '@nestjs/swagger';
import { Out } from '../infra/http';
import {
  currency,
  flag,
  large,
  list,
  money,
  object,
  oneOfGrowing,
  uuid,
} from '../infra/validation';
import { Owed } from '../wallet';
import { sumFieldsOf, SummedReport } from './report.dto';

@ApiSchema({ name: 'Books' })
export class CurrencyReconciliation {
  @Out(currency, 'The currency of the amounts.') currency!: string;
  @Out(money, 'All built-in balances at the start.') openingBalance!: number;
  @Out(money, 'All deposits.') deposits!: number;
  @Out(money, 'All withdrawals.') withdrawals!: number;
  @Out(money, 'Bets, side bets, doubles, splits and insurance, from either wallet.')
  stakes!: number;
  @Out(money, 'Paid at settlement, to either wallet.') payouts!: number;
  @Out(money, 'Given back by voids, to either wallet.') refunds!: number;
  @Out(money, 'The part of the stakes that came from the operator’s own wallet.')
  externalDebits!: number;
  @Out(money, 'The part of the payouts and refunds that went to the operator’s own wallet.')
  externalCredits!: number;
  @Out(money, 'All built-in balances at the end.') closingBalance!: number;
  @Out(money, 'Staked in rounds that were open at the start.') openingInPlay!: number;
  @Out(money, 'Staked in rounds that were open at the end.') closingInPlay!: number;
  @Out(money, 'What the house kept of the rounds that ended.') grossGamingRevenue!: number;
  @Out(large(0), '`closingBalance` less the balance that the movements give. This should be 0.')
  difference!: number;
  @Out(large(0), '`closingInPlay` less the amount that the movements give. This should be 0.')
  inPlayDifference!: number;

  @Owed('This counts calls from before the period’s end that are still unconfirmed now.')
  owed!: number;

  @Out(large(0), 'The rollbacks’ share of `owed`. The wallet may never have taken their debits.')
  owedRollbacks!: number;
}

export const RECONCILIATION_SUMS = sumFieldsOf(CurrencyReconciliation);

const ROUND_FAULTS = ['removed', 'unlike_ledger', 'missing_from_log'] as const;
export const MAX_NAMED = 100;

export class RoundAmiss {
  @Out(uuid, 'The round.') roundId!: string;

  @Out(list(oneOfGrowing(ROUND_FAULTS)), 'What is wrong with the round.')
  causes!: (typeof ROUND_FAULTS)[number][];
}

export class Reconciliation extends SummedReport {
  @Out(
    flag,
    'True if all differences are 0, and no faulty round, gap or edited rollup was found. The verdict also covers the currencies in `currenciesTooLarge`. Old rows were last checked at or after `sweep.checkedSince`. Money may still be unpaid: see `owed`.',
  )
  balanced!: boolean;

  @Out(large(0), 'Rounds that ended in the period and are neither sealed nor waiting to be.')
  roundsMissingFromLog!: number;

  @Out(
    large(0),
    'Rounds whose totals differ from the ledger. The revenue report includes these rounds.',
  )
  roundsUnlikeLedger!: number;

  @Out(large(0), 'Rounds that are in the ledger or the log, but have been deleted.')
  roundsRemoved!: number;

  @Out(large(0), 'Indexes of the signed log that have no leaf.') gapsInLog!: number;

  @Out(list(object(RoundAmiss)), `The first ${MAX_NAMED} faulty rounds, ordered by id.`)
  roundsAmiss!: RoundAmiss[];

  @Out(list(object(CurrencyReconciliation)), 'Real money, by currency.')
  real!: CurrencyReconciliation[];
  @Out(list(object(CurrencyReconciliation)), 'Play money.') play!: CurrencyReconciliation[];
}
