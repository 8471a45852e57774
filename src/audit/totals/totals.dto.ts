import type { Type } from '@nestjs/common';
import { Out } from '../../infra/http';
import {
  currency,
  flag,
  large,
  list,
  money,
  object,
  oneOfGrowing,
  small,
} from '../../infra/validation';
import { callStatus, callType, entryKind } from '../../wallet';

export const MAX_COUNTED = 10_000;

export class SearchCount {
  @Out(small(120), `How many items match, up to ${MAX_COUNTED}.`) count!: number;
  @Out(
    flag,
    `More than ${MAX_COUNTED} items match. All figures cover only the newest ${MAX_COUNTED}.`,
  )
  shortened!: boolean;
}

export class SearchSum {
  @Out(currency, 'The currency of the amounts.') currency!: string;
  @Out(small(120), 'How many items are in this sum.') count!: number;
}

interface SearchTotals<Sum> extends SearchCount {
  totals: Sum[];
  currenciesTooLarge: string[];
}

function TotalsOf<Sum extends SearchSum>(
  sum: Type<Sum>,
  description: string,
): Type<SearchTotals<Sum>> {
  class Summed extends SearchCount {
    @Out(list(object(sum)), description) totals!: Sum[];
    @Out(list(currency), 'The currencies that `totals` leaves out, because a sum passes 2^53.')
    currenciesTooLarge!: string[];
  }
  return Summed;
}

export class RoundSum extends SearchSum {
  @Out(oneOfGrowing(['settled', 'void', 'open']), 'The status of these rounds.') status!: string;
  @Out(money, 'All stakes. In a search by `playerId`, only that player’s stakes.') staked!: number;
  @Out(
    money,
    'All payouts, or the refunds of void rounds. In a search by `playerId`, only that player’s.',
  )
  paid!: number;
  @Out(money, 'What the operator’s own wallet has yet to confirm for these rounds.') owed!: number;
}

export class EntrySum extends SearchSum {
  @Out(entryKind, 'The kind of these entries.') kind!: string;
  @Out(money, 'What the players gained. This is negative for stakes and withdrawals.')
  amount!: number;
}

export class WalletCallSum extends SearchSum {
  @Out(callType, 'The route of these calls.') type!: string;
  @Out(callStatus, 'The status of these calls.') status!: string;
  @Out(money, 'The sum of their amounts.') amount!: number;
}

export class GrantSum extends SearchSum {
  @Out(large(500), 'The chips that were granted.') granted!: number;
  @Out(money, 'The value of those chips.') grantedValue!: number;
  @Out(
    large(120),
    'The chips that have not been used, including those that expired or were cancelled.',
  )
  remaining!: number;
}

export class RoundTotals extends TotalsOf(RoundSum, 'By currency and status.') {}
export class EntryTotals extends TotalsOf(EntrySum, 'By currency and kind.') {}
export class WalletCallTotals extends TotalsOf(WalletCallSum, 'By currency, type and status.') {}
export class GrantTotals extends TotalsOf(GrantSum, 'By currency.') {}
