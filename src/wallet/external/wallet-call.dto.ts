import { ApiSchema } from '@nestjs/swagger';
import { orNull, Out } from '../../platform/http/fields';
import {
  currency,
  money,
  oneOfGrowing,
  playerId,
  small,
  text,
  time,
  uuid,
} from '../../platform/http/kinds';
import { PageOf } from '../../platform/http/paging';
import { DELIVERY_STATUSES } from './wallet-call.entity';

@ApiSchema({ name: 'WalletCall' })
export class WalletCallView {
  @Out(uuid, 'The id under which the wallet is called.') transactionId!: string;
  @Out(oneOfGrowing(['credit', 'rollback']), 'The wallet’s route.') type!: string;
  @Out(oneOfGrowing(DELIVERY_STATUSES), 'A `held` call waits for review after a restore.')
  status!: string;
  @Out(playerId, 'Who is owed.') playerId!: string;
  @Out(currency, 'The currency.') currency!: string;
  @Out(money, 'What is owed.') amount!: number;
  @Out(uuid, 'The round.') roundId!: string;
  @Out(uuid, 'The debit that a rollback undoes.', orNull) debitId!: string | null;
  @Out(small(3), 'How often it has been sent.') attempts!: number;
  @Out(text('status 500'), 'Why the last failed attempt failed.', orNull) lastError!: string | null;
  @Out(time, 'When it was queued.') createdAt!: string;
  @Out(time, 'Null unless it is pending.', orNull) nextAttemptAt!: string | null;
}

export class WalletCallPage extends PageOf(WalletCallView) {}
