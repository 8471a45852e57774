import { LOG_NAMES } from '../../evidence';
import { orNull, Out } from '../../infra/http';
import {
  currency,
  flag,
  large,
  list,
  money,
  object,
  oneOfGrowing,
  real,
  text,
  time,
} from '../../infra/validation';
import { Alarm } from '../../operators';

export const MAX_ALARMS = 100;
export const OVERDUE_SECONDS = 30;

export class OwedSum {
  @Out(currency, 'The currency.') currency!: string;
  @Out(money, 'The amount that the operator’s wallet has not confirmed.') amount!: number;
  @Out(large(2), 'How many credits and rollbacks make up the amount.') calls!: number;
}

export class WitnessStanding {
  @Out(text('witness.example/w1+1a2b3c4d+BAb…'), 'The witness’s verifier key.') key!: string;
  @Out(oneOfGrowing(LOG_NAMES), 'The log.') log!: string;
  @Out(large(1200), 'The size of the last checkpoint that the witness cosigned.', orNull) size!:
    number | null;
  @Out(time, 'When the witness cosigned that checkpoint.', orNull) cosignedAt!: string | null;
  @Out(real(12.5), 'Seconds since the last cosignature, or since the witness was added.')
  lagSeconds!: number;
  @Out(text('the log has forked'), 'Why the witness refuses to cosign.', orNull) refusal!:
    string | null;
}

export class AuditStatus {
  @Out(time, 'The server’s clock.') now!: string;
  @Out(list(object(Alarm)), `The first ${MAX_ALARMS} alarms that the host has not acknowledged.`)
  alarms!: Alarm[];
  @Out(real(0.2), 'The age of the oldest round or entry that waits to be sealed.')
  sealingLagSeconds!: number;
  @Out(large(0), `Open rounds whose deadline lapsed over ${OVERDUE_SECONDS} seconds ago.`)
  overdueRounds!: number;
  @Out(
    list(object(OwedSum)),
    'The money that the operator’s wallet has not confirmed, by currency.',
  )
  owed!: OwedSum[];
  @Out(list(object(WitnessStanding)), 'One item for each witness and log.')
  witnesses!: WitnessStanding[];
  @Out(flag, 'The server that answered has passed its self-check.') intact!: boolean;
}
