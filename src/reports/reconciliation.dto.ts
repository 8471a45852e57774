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
import { SummedReport } from './period';

@ApiSchema({ name: 'Books' })
export class CurrencyReconciliation {
  @Out(currency, 'The currency of the amounts.') currency!: string;
  @Out(money, 'All built-in balances at the start.') openingBalance!: number;
  @Out(money, 'Paid in.') deposits!: number;
  @Out(money, 'Taken out.') withdrawals!: number;
  @Out(money, 'Bets, side bets, doubles, splits and insurance, from either wallet.')
  stakes!: number;
  @Out(money, 'Paid at settlement, to either wallet.') payouts!: number;
  @Out(money, 'Given back by voids, to either wallet.') refunds!: number;
  @Out(money, 'The part of the stakes that came from the operator’s own wallet.')
  externalDebits!: number;
  @Out(money, 'The part of the payouts and refunds that went to it.') externalCredits!: number;
  @Out(money, 'All built-in balances at the end.') closingBalance!: number;
  @Out(money, 'Staked in rounds that were open at the start.') openingInPlay!: number;
  @Out(money, 'Staked in rounds that were open at the end.') closingInPlay!: number;
  @Out(money, 'What the house kept of the rounds that ended.') grossGamingRevenue!: number;
  @Out(large(0), 'The closing balance less what the movements give. It should be 0.')
  difference!: number;
  @Out(large(0), 'The same for the money in play.') inPlayDifference!: number;

  @Owed('from before the period’s end, as of now')
  owed!: number;

  @Out(
    large(0),
    'The part of `owed` that is rollbacks, whose debits the wallet may never have taken.',
  )
  owedRollbacks!: number;
}

export const RECONCILIATION_SUMS = [
  'openingBalance',
  'deposits',
  'withdrawals',
  'stakes',
  'payouts',
  'refunds',
  'externalDebits',
  'externalCredits',
  'closingBalance',
  'openingInPlay',
  'closingInPlay',
  'grossGamingRevenue',
  'difference',
  'inPlayDifference',
  'owed',
  'owedRollbacks',
] as const;

const CAUSES_AMISS = ['removed', 'unlike_ledger', 'missing_from_log'] as const;
export const MAX_NAMED = 100;

export class RoundAmiss {
  @Out(uuid, 'The round.') roundId!: string;

  @Out(list(oneOfGrowing(CAUSES_AMISS)), 'Which of the counts it is in.')
  causes!: (typeof CAUSES_AMISS)[number][];
}

export class Reconciliation extends SummedReport {
  @Out(
    flag,
    'Every difference is 0, also in `currenciesTooLarge`, and so is every count of rounds, gaps and unlike sums. For the stretches in `sweep` that is as of `checkedSince`. It does not say that all was paid: see `owed`.',
  )
  balanced!: boolean;

  @Out(large(0), 'Rounds that ended in the period and are neither sealed nor waiting to be.')
  roundsMissingFromLog!: number;

  @Out(large(0), 'Rounds whose totals, which the revenue report adds up, are not the ledger’s.')
  roundsUnlikeLedger!: number;

  @Out(large(0), 'Rounds that the ledger or the log knows of, but that are gone.')
  roundsRemoved!: number;

  @Out(large(0), 'Places in the signed log that have no leaf.') gapsInLog!: number;

  @Out(list(object(RoundAmiss)), `The first ${MAX_NAMED} of the rounds counted here, by id.`)
  roundsAmiss!: RoundAmiss[];

  @Out(list(object(CurrencyReconciliation)), 'Real money, by currency.')
  real!: CurrencyReconciliation[];
  @Out(list(object(CurrencyReconciliation)), 'Play money.') play!: CurrencyReconciliation[];
}
