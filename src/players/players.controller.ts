import { Body, Controller, Get, Patch, Query, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { IfMatch, type RequestContext, withEtag } from '../infra/http';
import { Caller, Ctx, type KeyCaller, Operation, READ } from '../operators';
import { PlayerId } from '../wallet';
import { PlayerSearch, PlayerSummaryPage, PlayerView, ProtectionChange } from './player.dto';
import { PlayersService, settingsOf } from './players.service';

@ApiTags('Protection')
@Controller('players')
export class PlayersController {
  constructor(private readonly players: PlayersService) {}

  @Operation({
    id: 'listPlayers',
    summary: 'List players who have had a session, a limit or an exclusion',
    access: READ,
    returns: PlayerSummaryPage,
  })
  @Get()
  list(@Ctx() ctx: RequestContext, @Query() query: PlayerSearch) {
    return this.players.list(ctx, query);
  }

  @Operation({
    id: 'getPlayer',
    summary: 'Read whether a player is excluded, and how much of each limit is used',
    access: READ,
    returns: PlayerView,
    hasEtag: true,
  })
  @Get(':playerId')
  async get(
    @Caller() caller: KeyCaller,
    @PlayerId() playerId: string,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    const player = await this.players.get(caller.operatorId, playerId);
    return withEtag(reply, player, settingsOf(player));
  }

  @Operation({
    id: 'changePlayer',
    summary: 'Set or remove a player’s stake and loss limits',
    description:
      'The change applies from the next stake, at every table. What you leave out stays as it is.',
    access: { scope: 'players' },
    returns: PlayerView,
    refusals: ['precondition_failed'],
  })
  @Patch(':playerId')
  change(
    @Caller() caller: KeyCaller,
    @PlayerId() playerId: string,
    @Body() change: ProtectionChange,
    @IfMatch() ifMatch?: string,
  ) {
    return this.players.change(caller, playerId, change, ifMatch);
  }
}
