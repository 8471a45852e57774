import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { PageQuery, Path, type RequestContext } from '../infra/http';
import { gameId } from '../infra/validation';
import {
  type AnyCaller,
  Caller,
  Ctx,
  type KeyCaller,
  Operation,
  READ_OR_SESSION,
} from '../operators';
import { AnalysisView, GamePage, GameView, NewGame } from './game.dto';
import { GamesService } from './games.service';

const GameId = () => Path('gameId', gameId, 'The game.');

@ApiTags('Games')
@Controller('games')
export class GamesController {
  constructor(private readonly games: GamesService) {}

  @Operation({ id: 'listGames', summary: 'List games', access: READ_OR_SESSION, returns: GamePage })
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
    access: READ_OR_SESSION,
    returns: GameView,
    refusals: ['not_found'],
  })
  @Get(':gameId')
  get(@Caller() caller: AnyCaller, @GameId() id: string) {
    return this.games.get(caller.operatorId, id);
  }

  @Operation({
    id: 'getAnalysis',
    summary: 'Read a game’s exact return and strategy chart',
    description:
      'The figures are for one seat and a full shoe, with the best play and no insurance.',
    access: READ_OR_SESSION,
    returns: AnalysisView,
    refusals: ['not_found'],
  })
  @Get(':gameId/analysis')
  analysis(@Ctx() ctx: RequestContext, @GameId() id: string) {
    return this.games.getFullAnalysis(ctx, id);
  }
}
