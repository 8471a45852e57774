import { Body, Controller, Get, Post, Put, Query, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { answerPut, PageQuery, Path, type RequestContext, withId } from '../infra/http';
import { gameId, slug } from '../infra/validation';
import {
  type AnyCaller,
  Caller,
  Ctx,
  type KeyCaller,
  LOBBY_OR_SESSION,
  Operation,
} from '../operators';
import { AnalysisView, GamePage, GameSetup, GameView, NewGame } from './game.dto';
import { GamesService } from './games.service';

const GameId = () => Path('gameId', gameId, 'The game.');

@ApiTags('Games')
@Controller('games')
export class GamesController {
  constructor(private readonly games: GamesService) {}

  @Operation({
    id: 'listGames',
    summary: 'List games',
    access: LOBBY_OR_SESSION,
    returns: GamePage,
  })
  @Get()
  list(@Caller() caller: AnyCaller, @Query() query: PageQuery) {
    return this.games.list(caller.operatorId, query);
  }

  @Operation({
    id: 'createGame',
    summary: 'Create a game with its own rules',
    access: { scope: 'tables' },
    status: 201,
    returns: GameView,
    refusals: ['not_found', 'already_exists', 'invalid_rules'],
  })
  @Post()
  create(@Caller() caller: KeyCaller, @Body() game: NewGame, @Ctx() ctx: RequestContext) {
    return this.games.create(caller, game, ctx);
  }

  @Operation({
    id: 'getGame',
    summary: 'Read a game’s rules',
    access: LOBBY_OR_SESSION,
    returns: GameView,
    refusals: ['not_found'],
  })
  @Get(':gameId')
  get(@Caller() caller: AnyCaller, @GameId() id: string) {
    return this.games.get(caller.operatorId, id);
  }

  @Operation({
    id: 'putGame',
    summary: 'Create a game, or confirm that it matches the body',
    description:
      'The body may be a game as a GET returns it, even a built-in game. A game never changes, so each difference is refused by name.',
    access: { scope: 'tables' },
    returns: GameView,
    mayCreate: true,
    refusals: ['not_found', 'invalid_rules'],
  })
  @Put(':gameId')
  async put(
    @Caller() caller: KeyCaller,
    @Path('gameId', slug('six-to-five'), 'The game.') id: string,
    @Body() game: GameSetup,
    @Ctx() ctx: RequestContext,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    return answerPut(reply, await this.games.put(caller, withId(id, game), ctx));
  }

  @Operation({
    id: 'getAnalysis',
    summary: 'Read a game’s exact return and strategy chart',
    description:
      'The figures are for one seat and a full shoe, with the best play and no insurance.',
    access: LOBBY_OR_SESSION,
    returns: AnalysisView,
    refusals: ['not_found'],
  })
  @Get(':gameId/analysis')
  analysis(@Ctx() ctx: RequestContext, @GameId() id: string) {
    return this.games.getFullAnalysis(ctx, id);
  }
}
