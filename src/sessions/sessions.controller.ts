import { Body, Controller, Delete, Get, Post, Query, Res } from '@nestjs/common';
import { ApiExtension, ApiTags, getSchemaPath } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { Path, type RequestContext } from '../infra/http';
import { uuid } from '../infra/validation';
import {
  Caller,
  Ctx,
  type KeyCaller,
  Operation,
  OptionalReason,
  READ,
  SESSION,
  type SessionCaller,
} from '../operators';
import { RoundView } from '../rounds';
import { NewSession } from './new-session.dto';
import { SessionSearch, SessionSummaryPage } from './session-search.dto';
import { SessionStateService } from './session-state.service';
import { OpenedSession, SessionView } from './session.dto';
import { SessionsService } from './sessions.service';
import { EVENT_STREAM } from './streams/stream';
import { StreamQuery } from './streams/stream.dto';
import { StreamsService } from './streams/streams.service';

const ROUND_STAYS_OPEN =
  'An open round stays open. A new session or a timeout finishes that round.';

const SessionId = () => Path('sessionId', uuid, 'The session.');

@ApiTags('Sessions')
@Controller('sessions')
export class SessionsController {
  constructor(
    private readonly sessions: SessionsService,
    private readonly streams: StreamsService,
    private readonly states: SessionStateService,
  ) {}

  @Operation({
    id: 'openSession',
    summary: 'Seat a player at a table',
    description:
      'An operator’s own wallet is not called. With such a wallet, the reply’s `balance` is null, and its `betting` does not consider the balance.',
    access: { scope: 'sessions' },
    status: 201,
    returns: OpenedSession,
    refusals: ['not_found', 'invalid_theme'],
  })
  @Post()
  open(@Caller() caller: KeyCaller, @Body() session: NewSession) {
    return this.sessions.open(caller, session);
  }

  @Operation({
    id: 'listSessions',
    summary: 'Search sessions',
    description: 'The period applies to `startedAt`.',
    access: READ,
    returns: SessionSummaryPage,
  })
  @Get()
  list(@Ctx() ctx: RequestContext, @Query() query: SessionSearch) {
    return this.sessions.list(ctx, query);
  }

  @Operation({
    id: 'getCurrentSession',
    summary: 'Read the session, with all that is needed to draw the table',
    access: SESSION,
    returns: SessionView,
  })
  @Get('current')
  current(@Caller() caller: SessionCaller) {
    return this.states.getView(caller.operatorId, caller.sessionId);
  }

  @Operation({
    id: 'leaveSession',
    summary: 'Leave the table, which ends the session',
    description: ROUND_STAYS_OPEN,
    access: SESSION,
    status: 204,
  })
  @Delete('current')
  leave(@Caller() caller: SessionCaller) {
    return this.sessions.leave(caller.operatorId, caller.sessionId);
  }

  @Operation({
    id: 'streamRounds',
    summary: 'Follow the table’s rounds, and optionally the session',
    description: `Read these server-sent events with \`fetch\`. \`x-events\` gives the schema of each event's data.

- \`round\` is a whole \`Round\`, as this player sees it. The open round comes first, and then each change of each round. Keep the copy with the most events.
- \`session\` is the whole \`Session\`. It is sent at once, and again after each change. The last event has \`endedAt\`.`,
    access: SESSION,
    returns: EVENT_STREAM,
  })
  @ApiExtension('x-events', {
    round: { $ref: getSchemaPath(RoundView) },
    session: { $ref: getSchemaPath(SessionView) },
  })
  @Get('current/stream')
  stream(@Caller() caller: SessionCaller, @Query() query: StreamQuery, @Res() reply: FastifyReply) {
    return this.streams.open(caller, query, reply);
  }

  @Operation({
    id: 'confirmRealityCheck',
    summary: 'Record that the player has seen the time and totals',
    access: SESSION,
    status: 204,
  })
  @Post('current/reality-check')
  realityCheck(@Caller() caller: SessionCaller) {
    return this.sessions.confirmRealityCheck(caller.operatorId, caller.sessionId);
  }

  @Operation({
    id: 'getSession',
    summary: 'Read a session',
    access: READ,
    returns: SessionView,
    refusals: ['not_found'],
  })
  @Get(':sessionId')
  get(@Caller() caller: KeyCaller, @SessionId() id: string) {
    return this.states.getView(caller.operatorId, id);
  }

  @Operation({
    id: 'endSession',
    summary: 'End a session, and record who ended it',
    description: ROUND_STAYS_OPEN,
    access: { scope: 'sessions' },
    status: 204,
    refusals: ['not_found'],
  })
  @Delete(':sessionId')
  end(@Caller() caller: KeyCaller, @SessionId() id: string, @Query() { reason }: OptionalReason) {
    return this.sessions.end(caller, id, reason);
  }
}
