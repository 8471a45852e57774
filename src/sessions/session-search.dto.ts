import { In, optional, orNull, Out, Paged, PageOf, PeriodQuery } from '../infra/http';
import { oneOfGrowing, playerId, tableId, time, uuid } from '../infra/validation';
import { KeyName } from '../operators';
import type { Session } from './session.entity';

export class SessionSearch extends Paged(PeriodQuery) {
  @In(playerId, 'This player’s sessions.', optional) playerId?: string;
  @In(tableId, 'Sessions at this table.', optional) tableId?: string;
  @In(uuid, 'Sessions that this key opened.', optional) keyId?: string;
  @In(oneOfGrowing(['live', 'ended']), 'Those in force now, or the others.', optional)
  status?: string;
}

export class SessionSummary {
  @Out(uuid, 'The session.') id!: string;
  @Out(playerId, 'Its player.') playerId!: string;
  @Out(tableId, 'Its table.') tableId!: string;
  @Out(uuid, 'The key that opened it. Null in the demo, and for a session of 1.0.0.', orNull)
  keyId!: string | null;
  @KeyName() keyName!: string | null;
  @Out(time, 'When it was opened.') startedAt!: string;
  @Out(time, 'When it ends unless a request comes first.') expiresAt!: string;
  @Out(time, 'Null while it is in force.', orNull) endedAt!: string | null;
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
