import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { Asker } from '../infra/http';
import { ANY_KEY, Asking, Operation } from '../operators';
import { Feed, FeedQuery } from './feed.dto';
import { WarehouseFeedService } from './feed.service';

@ApiTags('Audit')
@Controller('audit')
export class FeedController {
  constructor(private readonly feed: WarehouseFeedService) {}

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
}
