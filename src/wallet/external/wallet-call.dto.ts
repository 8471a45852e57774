import { ApiSchema } from '@nestjs/swagger';
import { In, optional, orNull, Out, Paged, PageOf, PeriodQuery, toDto } from '../../infra/http';
import {
  currency,
  flag,
  list,
  money,
  oneOfGrowing,
  playerId,
  small,
  text,
  time,
  uuid,
} from '../../infra/validation';
import { OptionalReason } from '../../operators';
import { EXTRAS } from './protocol';
import {
  CALL_TYPES,
  DEBIT_ENDINGS,
  DELIVERY_STATUSES,
  type WalletCall,
} from './wallet-call.entity';

export const callType = oneOfGrowing(CALL_TYPES);
export const callStatus = oneOfGrowing([...DELIVERY_STATUSES, ...DEBIT_ENDINGS]);

@ApiSchema({ name: 'WalletCall' })
export class WalletCallView {
  @Out(uuid, 'The id under which the wallet is called.') transactionId!: string;
  @Out(callType, 'The wallet’s route.') type!: string;

  @Out(
    callStatus,
    'A credit or rollback is owed while it is `pending`, or `held` for review after a restore. A debit ends as `applied`, `refused` or `rolled_back`.',
  )
  status!: string;

  @Out(playerId, 'The player whose money moves.') playerId!: string;
  @Out(currency, 'The currency.') currency!: string;
  @Out(money, 'The amount, in minor units.') amount!: number;
  @Out(uuid, 'The round.') roundId!: string;
  @Out(uuid, 'The debit that a rollback undoes.', orNull) debitId!: string | null;
  @Out(small(3), 'How many times the call was sent.') attempts!: number;
  @Out(
    text('status 500'),
    'Why the last failed attempt failed, or why a debit did not become a stake.',
    orNull,
  )
  lastError!: string | null;
  @Out(time, 'When the call was queued.') createdAt!: string;
  @Out(time, 'When a pending credit or rollback is sent next. Null for any other call.', orNull)
  nextAttemptAt!: string | null;
  @Out(
    time,
    'When the wallet took the call. Null for any call of 1.0.0, and for a debit of 1.1.0.',
    orNull,
  )
  deliveredAt!: string | null;
  @Out(
    time,
    'When staff first resolved the call. Null if none did, or did so before 2.0.0.',
    orNull,
  )
  resolvedAt!: string | null;
  @Out(EXTRAS.walletTransactionId, 'The wallet’s own id for the call, if any.', orNull)
  walletTransactionId!: string | null;
  @Out(money, 'The balance in the wallet’s answer, if the wallet took the call.', orNull)
  balanceAfter!: number | null;
  @Out(money, 'The part of a stake or credit that was bonus money, if the wallet said so.', orNull)
  bonusAmount!: number | null;
  @Out(uuid, 'The grant of the call’s first free chip, if any.', orNull) grantId!: string | null;
  @Out(
    flag,
    'Staff resolved the call, and the wallet took the call too. In the reply to a resolve, this is also true if other staff had resolved the call.',
  )
  mayBePaidTwice!: boolean;
}

export class WalletCallPage extends PageOf(WalletCallView) {}

export class Retry extends OptionalReason {
  static readonly isOptional = true;
}

const MAX_RETRIES = 1000;

export class BulkRetry extends OptionalReason {
  @In(list(uuid, { minItems: 1, maxItems: MAX_RETRIES }), 'The credits and rollbacks to send.')
  transactionIds!: string[];
}

export class BulkRetryResult {
  @Out(small(40), 'How many calls are sent again.') retried!: number;
  @Out(small(2), 'How many calls were already delivered or resolved.') skipped!: number;
}

export class WalletCallFilter extends PeriodQuery {
  @In(uuid, 'This call.', optional) transactionId?: string;
  @In(playerId, 'This player’s calls.', optional) playerId?: string;
  @In(uuid, 'This round’s calls.', optional) roundId?: string;
  @In(callType, 'Calls to this route.', optional) type?: string;
  @In(callStatus, 'Calls in this state.', optional) status?: string;
  @In(EXTRAS.walletTransactionId, 'The call to which the wallet gave this id.', optional)
  walletTransactionId?: string;
  @In(
    flag,
    'Whether staff resolved the call, and the wallet took the call too. With `true`, the period applies to the later of those two times.',
    optional,
  )
  mayBePaidTwice?: boolean;
}

export class WalletCallSearch extends Paged(WalletCallFilter) {}

export function viewOfCall(row: WalletCall): WalletCallView {
  const { call, type, status } = row;
  const isDebit = type === 'debit';
  return toDto(WalletCallView, {
    ...row,
    transactionId: row.id,
    currency: call.currency,
    amount: call.amount,
    grantId: call.grantId ?? null,
    debitId: call.type === 'rollback' ? call.debitId : null,
    // A debit is sent once, straight after it is stored.
    attempts: isDebit ? 1 : row.attempts,
    nextAttemptAt: status === 'pending' && !isDebit ? row.dueAt : null,
    mayBePaidTwice: status === 'delivered' && row.resolvedAt !== null,
  });
}
