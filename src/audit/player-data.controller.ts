import { Controller, Get } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { NDJSON } from '../evidence';
import type { RequestContext } from '../infra/http';
import { Ctx, Operation, READ } from '../operators';
import { PlayerId } from '../wallet';
import { PlayerDataService } from './player-data.service';

@ApiTags('Audit')
@Controller('audit')
export class PlayerDataController {
  constructor(private readonly players: PlayerDataService) {}

  @Operation({
    id: 'exportPlayer',
    summary: 'Download all data about one player',
    description: 'Each line is `{ type, data }`, and the last has the type `end`.',
    access: READ,
    returns: NDJSON,
  })
  @Get('players/:playerId/export')
  exportPlayer(@Ctx() ctx: RequestContext, @PlayerId() playerId: string) {
    return this.players.download(ctx, playerId);
  }
}
