import { orNull, Out } from '../infra/http';
import { oneOfGrowing, text, uuid } from '../infra/validation';

export class Alarm {
  @Out(
    oneOfGrowing([
      'logs_stopped',
      'round_refused',
      'entry_refused',
      'sums_unlike_rows',
      'webhook_disabled',
      'webhook_stalled',
    ]),
    'The kind of alarm.',
  )
  kind!: string;

  @Out(uuid, 'The round, the entry of the books, or the webhook.', orNull) id!: string | null;
  @Out(text('it was edited after it ended'), 'The cause of the alarm.') detail!: string;
}
