import { Body, Controller, Get, Post, Query, Res } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { bodyOf, IdempotencyKey, Path, type RequestContext } from '../infra/http';
import { uuid } from '../infra/validation';
import { Caller, Ctx, type KeyCaller, Operation, READ, Reasoned } from '../operators';
import { GrantPage, Grants, GrantSearch, GrantView, NewGrants } from './grant.dto';
import { GrantsService } from './grants.service';

const GrantId = () => Path('grantId', uuid, 'The grant.');

@ApiTags('Promotions')
@Controller('grants')
export class GrantsController {
  constructor(private readonly grants: GrantsService) {}

  @Operation({
    id: 'createGrants',
    summary: 'Give free chips to players',
    description: 'If any of the players is excluded, no player gets chips.',
    access: { scope: 'promotions' },
    status: 201,
    returns: Grants,
    repeatable: true,
    refusals: ['not_found', 'player_blocked', 'idempotency_key_reused'],
  })
  // The ids of 1,000 players do not fit the usual limit.
  @RouteConfig({ bodyLimit: 2 ** 20 })
  @Post()
  async create(
    @Caller() caller: KeyCaller,
    @IdempotencyKey() key: string,
    @Body() asked: NewGrants,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    return bodyOf(reply, await this.grants.create(caller, key, asked));
  }

  @Operation({
    id: 'listGrants',
    summary: 'Search grants of free chips',
    description: 'The period applies to `createdAt`.',
    access: READ,
    returns: GrantPage,
  })
  @Get()
  list(@Ctx() ctx: RequestContext, @Query() query: GrantSearch) {
    return this.grants.list(ctx, query);
  }

  @Operation({
    id: 'getGrant',
    summary: 'Read a grant',
    access: READ,
    returns: GrantView,
    refusals: ['not_found'],
  })
  @Get(':grantId')
  get(@Caller() caller: KeyCaller, @GrantId() id: string) {
    return this.grants.get(caller.operatorId, id);
  }

  @Operation({
    id: 'cancelGrant',
    summary: 'Cancel a grant’s unused chips',
    description: 'A chip that is in a round is played to the end. A repeat changes nothing.',
    access: { scope: 'promotions' },
    returns: GrantView,
    refusals: ['not_found'],
  })
  @Post(':grantId/cancel')
  cancel(@Caller() caller: KeyCaller, @GrantId() id: string, @Body() { reason }: Reasoned) {
    return this.grants.cancel(caller, id, reason);
  }
}
