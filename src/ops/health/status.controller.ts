import { Controller, Get } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { RequestContext } from '../../infra/http';
import { Ctx, Operation, READ } from '../../operators';
import { AuditStatus } from './status.dto';
import { StatusService } from './status.service';

@ApiTags('Audit')
@Controller('audit/status')
export class StatusController {
  constructor(private readonly status: StatusService) {}

  @Operation({
    id: 'getStatus',
    summary: 'Read the operator’s alarms, owed money and delays',
    access: READ,
    returns: AuditStatus,
  })
  @Get()
  get(@Ctx() ctx: RequestContext) {
    return this.status.get(ctx);
  }
}
