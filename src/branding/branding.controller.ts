import { Controller, Get } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Caller, ConfirmsSession, Operation, SESSION, type SessionCaller } from '../operators';
import { SessionBranding } from './branding.dto';
import { BrandingService } from './branding.service';

@ApiTags('Sessions')
@Controller()
export class BrandingController {
  constructor(private readonly branding: BrandingService) {}

  @Operation({
    id: 'getSessionBranding',
    summary: 'Read this session’s language, theme and link to the casino',
    description:
      'This route still answers after the session has ended, so that a page can say so and send the player back. It does not keep the session alive.',
    access: SESSION,
    returns: SessionBranding,
  })
  @ConfirmsSession()
  @Get('sessions/current/branding')
  get(@Caller() caller: SessionCaller) {
    return this.branding.get(caller);
  }
}
