import { Body, Controller, Get, Post, Query, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { NDJSON } from '../evidence';
import type { RefusalCode } from '../infra/common';
import { bodyOf, IdempotencyKey, Path, type RequestContext } from '../infra/http';
import { uuid } from '../infra/validation';
import { Caller, ConfirmsSession, Ctx, Operation, SESSION, type SessionCaller } from '../operators';
import { HistoryService } from './history.service';
import { EvidenceService } from './receipts/evidence.service';
import { HistoryQuery, NewAction, NewRound } from './round-request.dto';
import { RoundPage, RoundView } from './round.dto';
import { RoundsService } from './rounds.service';

export const RoundId = () => Path('roundId', uuid, 'The round.');

const STAKE_REFUSALS: RefusalCode[] = [
  'insufficient_funds',
  'limit_exceeded',
  'player_blocked',
  'wallet_session_expired',
  'wallet_unavailable',
];

@ApiTags('Rounds')
@Controller('rounds')
export class RoundsController {
  constructor(
    private readonly rounds: RoundsService,
    private readonly evidence: EvidenceService,
    private readonly history: HistoryService,
  ) {}

  @Operation({
    id: 'bet',
    summary: 'Place a bet, opening a round or joining a shared one',
    description: 'A round that needs no decision comes back already `settled`.',
    access: SESSION,
    status: 201,
    returns: RoundView,
    repeatable: true,
    refusals: [
      'round_in_progress',
      'stale_seed',
      'seat_taken',
      'table_closed',
      'reality_check_due',
      'too_soon',
      'invalid_bet',
      'idempotency_key_reused',
      ...STAKE_REFUSALS,
    ],
  })
  @ConfirmsSession()
  @Post()
  async bet(
    @Caller() caller: SessionCaller,
    @IdempotencyKey() key: string,
    @Body() request: NewRound,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    return bodyOf(reply, await this.rounds.bet(caller, key, request));
  }

  @Operation({
    id: 'act',
    summary: 'Take a decision',
    description: 'The same action at the same `step` takes effect once, however often it is sent.',
    access: SESSION,
    returns: RoundView,
    repeatable: true,
    refusals: [
      'not_found',
      'round_over',
      'stale_step',
      'not_your_turn',
      'action_not_allowed',
      ...STAKE_REFUSALS,
    ],
  })
  @ConfirmsSession()
  @Post(':roundId/actions')
  async act(
    @Caller() caller: SessionCaller,
    @RoundId() roundId: string,
    @Body() request: NewAction,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    return bodyOf(reply, await this.rounds.act(caller, roundId, request));
  }

  @Operation({
    id: 'listRounds',
    summary: 'List the player’s own rounds',
    description: 'The period applies to `endedAt`, or to `startedAt` while a round is open.',
    access: SESSION,
    returns: RoundPage,
  })
  @Get()
  list(@Caller() caller: SessionCaller, @Query() query: HistoryQuery, @Ctx() ctx: RequestContext) {
    return this.history.page(caller, query, ctx);
  }

  @Operation({
    id: 'getRound',
    summary: 'Read a round that the player played, or could watch at a shared table',
    access: SESSION,
    returns: RoundView,
    refusals: ['not_found'],
  })
  @Get(':roundId')
  get(@Caller() caller: SessionCaller, @RoundId() roundId: string) {
    return this.rounds.get(caller, roundId);
  }

  @Operation({
    id: 'getEvidence',
    summary: 'Download the export of one of the player’s own solo rounds, for `ventuno verify`',
    access: SESSION,
    returns: NDJSON,
    refusals: ['not_found', 'not_sealed'],
  })
  @Get(':roundId/evidence')
  getEvidence(@Caller() caller: SessionCaller, @RoundId() roundId: string) {
    return this.evidence.download(caller, roundId);
  }
}
