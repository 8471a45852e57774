import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { PageQuery, Path } from '../../infra/http';
import { uuid } from '../../infra/validation';
import { Caller, type KeyCaller, Operation, READ, Reasoned } from '../../operators';
import { PlayerId } from '../../wallet';
import { ExclusionPage, ExclusionView, NewExclusion } from './exclusion.dto';
import { ExclusionsService } from './exclusions.service';

@ApiTags('Protection')
@Controller('players/:playerId/exclusions')
export class ExclusionsController {
  constructor(private readonly exclusions: ExclusionsService) {}

  @Operation({
    id: 'excludePlayer',
    summary: 'Exclude a player',
    description:
      'One exclusion is enough to stop every stake. A repeated request returns the same exclusion.',
    access: { scope: 'players' },
    status: 201,
    returns: ExclusionView,
  })
  @Post()
  create(@Caller() caller: KeyCaller, @PlayerId() playerId: string, @Body() asked: NewExclusion) {
    return this.exclusions.create(caller, playerId, asked);
  }

  @Operation({
    id: 'listExclusions',
    summary: 'List a player’s exclusions, past and present',
    access: READ,
    returns: ExclusionPage,
  })
  @Get()
  list(@Caller() caller: KeyCaller, @PlayerId() playerId: string, @Query() query: PageQuery) {
    return this.exclusions.list(caller.operatorId, playerId, query);
  }

  @Operation({
    id: 'liftExclusion',
    summary: 'Lift an exclusion',
    description:
      'An exclusion of the kind `operator` ends at once. A `self_exclusion` with no end can be lifted from its `liftableFrom`, and ends a day later. No other exclusion can be lifted. A repeated request changes nothing.',
    access: { scope: 'players' },
    returns: ExclusionView,
    refusals: ['not_found', 'exclusion_binding'],
  })
  @Post(':exclusionId/lift')
  lift(
    @Caller() caller: KeyCaller,
    @PlayerId() playerId: string,
    @Path('exclusionId', uuid, 'The exclusion.') id: string,
    @Body() { reason }: Reasoned,
  ) {
    return this.exclusions.lift(caller, playerId, id, reason);
  }
}
