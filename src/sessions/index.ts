export { lobbyUrl, locale, SeatRequest } from './new-session.dto';
export { type ListedSession, summaryOf } from './session-search.dto';
export { OpenedSession } from './session.dto';
export { Session, SESSION_MAC } from './session.entity';
export { SessionsModule } from './sessions.module';
export { applyPolicyToSessions, listSessions } from './sessions.repository';
export { SessionsService } from './sessions.service';
export { StreamsService } from './streams/streams.service';
