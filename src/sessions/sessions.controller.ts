import { Body, Controller, Delete, Get, Post, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { Caller, type KeyCaller, type SessionCaller } from '../access/caller';
import { ANY_KEY, Operation, OPERATOR, SESSION } from '../access/operation';
import { uuid } from '../platform/http/kinds';
import { Path } from '../platform/http/parameters';
import { NewSession } from './new-session.dto';
import { EVENT_STREAM } from './streams/stream';
import { StreamsService } from './streams/streams.service';
import { SessionsService } from './sessions.service';
import { OpenedSession, SessionView } from './session.dto';

const SessionId = () => Path('sessionId', uuid, 'The session.');

@ApiTags('Sessions')
@Controller('sessions')
export class SessionsController {
  constructor(
    private readonly sessions: SessionsService,
    private readonly streams: StreamsService,
  ) {}

  @Operation({
    id: 'openSession',
    summary: 'Seat a player at a table',
    callers: OPERATOR,
    status: 201,
    returns: OpenedSession,
    refusals: ['not_found'],
  })
  @Post()
  open(@Caller() caller: KeyCaller, @Body() session: NewSession) {
    return this.sessions.open(caller.operatorId, session);
  }

  @Operation({
    id: 'getCurrentSession',
    summary: 'Read all that is needed to draw the table or resume',
    callers: SESSION,
    returns: SessionView,
  })
  @Get('current')
  current(@Caller() caller: SessionCaller) {
    return this.sessions.get(caller.operatorId, caller.sessionId);
  }

  @Operation({
    id: 'streamRounds',
    summary: 'Follow the table’s rounds',
    description:
      'Server-sent events named `round`, each a whole `Round` as this player sees it: the open one first, then every round through to its end. Read it with `fetch`, and keep the copy with the most events.',
    callers: SESSION,
    returns: EVENT_STREAM,
  })
  @Get('current/stream')
  stream(@Caller() caller: SessionCaller, @Res() reply: FastifyReply) {
    return this.streams.open(caller, reply);
  }

  @Operation({
    id: 'confirmRealityCheck',
    summary: 'Record that the player has seen the time and totals',
    callers: SESSION,
    status: 204,
  })
  @Post('current/reality-check')
  realityCheck(@Caller() caller: SessionCaller) {
    return this.sessions.confirmRealityCheck(caller.operatorId, caller.sessionId);
  }

  @Operation({
    id: 'getSession',
    summary: 'Read a session',
    callers: ANY_KEY,
    returns: SessionView,
    refusals: ['not_found'],
  })
  @Get(':sessionId')
  get(@Caller() caller: KeyCaller, @SessionId() id: string) {
    return this.sessions.get(caller.operatorId, id);
  }

  @Operation({
    id: 'endSession',
    summary: 'End a session',
    description: 'An open round stays open, for a new session or its timeout to finish.',
    callers: OPERATOR,
    status: 204,
    refusals: ['not_found'],
  })
  @Delete(':sessionId')
  end(@Caller() caller: KeyCaller, @SessionId() id: string) {
    return this.sessions.end(caller.operatorId, id);
  }
}
