import { In, optional, orNull, Out, Paged, PageOf, PeriodQuery } from '../infra/http';
import { oneOfGrowing, playerId, tableId, time, uuid } from '../infra/validation';
import { KeyName } from '../operators';
import type { Session } from './session.entity';

export class SessionSearch extends Paged(PeriodQuery) {
  @In(playerId, 'This player’s sessions.', optional) playerId?: string;
  @In(tableId, 'Sessions at this table.', optional) tableId?: string;
  @In(uuid, 'Sessions that this key opened.', optional) keyId?: string;
  @In(oneOfGrowing(['live', 'ended']), 'Only live sessions, or only ended sessions.', optional)
  status?: string;
}

export class SessionSummary {
  @Out(uuid, 'The session.') id!: string;
  @Out(playerId, 'The player.') playerId!: string;
  @Out(tableId, 'The table.') tableId!: string;
  @Out(
    uuid,
    'The key that opened the session. Null in the demo, and for a session of 1.0.0.',
    orNull,
  )
  keyId!: string | null;
  @KeyName() keyName!: string | null;
  @Out(time, 'When the session was opened.') startedAt!: string;
  @Out(time, 'When the session expires, unless a request comes first.') expiresAt!: string;
  @Out(time, 'When the session ended. Null while the session is live.', orNull) endedAt!:
    string | null;
}

export class SessionSummaryPage extends PageOf(SessionSummary) {}

export type ListedSession = Session & { keyName: string | null; isLive: boolean };

export function summaryOf(session: ListedSession): SessionSummary {
  const { id, playerId, tableId, keyId, keyName, startedAt, expiresAt } = session;
  const endedAt = session.isLive ? null : (session.endedAt ?? expiresAt);
  return {
    id,
    playerId,
    tableId,
    keyId,
    keyName,
    startedAt,
    expiresAt: endedAt ?? expiresAt,
    endedAt,
  };
}
