import { In, optional } from '../../infra/http';
import { matching } from '../../infra/validation';

export type EventName = 'round' | 'session';

const events = matching(
  /^(round|session)(,(round|session))?$/,
  'round, session, or both with a comma',
  'round,session',
);

export class StreamQuery {
  @In(events, 'The events to send, separated by commas. The default is `round`.', optional)
  events?: string;
}
