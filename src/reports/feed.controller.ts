import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { RequestContext } from '../infra/http';
import { Ctx, Operation, READ } from '../operators';
import { Feed, FeedQuery } from './feed.dto';
import { FeedService } from './feed.service';

@ApiTags('Audit')
@Controller('audit')
export class FeedController {
  constructor(private readonly feed: FeedService) {}

  @Operation({
    id: 'readFeed',
    summary: 'Read sealed rounds for a data warehouse, with one row for each player',
    description: 'A reader who follows `nextIndex` misses nothing and sees nothing twice.',
    access: READ,
    returns: Feed,
    refusals: ['not_sealed'],
  })
  @Get('feed')
  readFeed(@Ctx() ctx: RequestContext, @Query() query: FeedQuery) {
    return this.feed.page(ctx, query);
  }
}
