import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Asking } from '../../access/caller';
import { ANY_KEY, Operation } from '../../access/operation';
import { NDJSON } from '../../evidence/export';
import type { Asker } from '../../platform/heavy-reads';
import { PlayerId } from '../../wallet/wallets.controller';
import { Feed, FeedQuery } from './feed.dto';
import { WarehouseFeedService } from './feed.service';
import { PlayerDataService } from './player-data.service';

@ApiTags('Audit')
@Controller('audit')
export class DataController {
  constructor(
    private readonly feed: WarehouseFeedService,
    private readonly players: PlayerDataService,
  ) {}

  @Operation({
    id: 'readFeed',
    summary: 'Read a row for each player of each sealed round, for a warehouse',
    description: 'A reader who follows `nextIndex` misses nothing and sees nothing twice.',
    callers: ANY_KEY,
    returns: Feed,
    refusals: ['not_sealed'],
  })
  @Get('feed')
  readFeed(@Asking() asker: Asker, @Query() query: FeedQuery) {
    return this.feed.page(asker, query);
  }

  @Operation({
    id: 'exportPlayer',
    summary: 'Download all that is held about a player, and nothing of others',
    description: 'Each line is `{ type, data }`, and the last has the type `end`.',
    callers: ANY_KEY,
    returns: NDJSON,
  })
  @Get('players/:playerId/export')
  exportPlayer(@Asking() asker: Asker, @PlayerId() playerId: string) {
    return this.players.download(asker, playerId);
  }
}
