import { Body, type CanActivate, Controller, Injectable, Post, UseGuards } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Refusal } from '../infra/common';
import { Settings } from '../infra/config';
import { ANYONE, Operation, RateLimiter } from '../operators';
import { OpenedSession, SeatRequest } from '../sessions';
import { DEMO_TABLES, DemoService } from './demo.service';

/** Guards run before validation, so a server without the demo answers 404 whatever the body is. */
@Injectable()
class DemoGuard implements CanActivate {
  constructor(
    private readonly settings: Settings,
    private readonly limiter: RateLimiter,
  ) {}

  async canActivate(): Promise<boolean> {
    if (!this.settings.demo) throw new Refusal('not_found', 'This server has no demo.');
    await this.limiter.consume('demo');
    return true;
  }
}

@ApiTags('Sessions')
@Controller('demo/sessions')
@UseGuards(DemoGuard)
export class DemoController {
  constructor(private readonly demo: DemoService) {}

  @Operation({
    id: 'openDemoSession',
    summary: 'Seat a guest with play money',
    description: `In demo mode only. The tables are ${DEMO_TABLES.map(({ id }) => `\`${id}\``).join(', ')}.`,
    access: ANYONE,
    status: 201,
    returns: OpenedSession,
    refusals: ['not_found', 'rate_limited'],
  })
  @Post()
  open(@Body() request: SeatRequest) {
    return this.demo.seat(request);
  }
}
