import { Body, Controller, Get, Patch, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { IfMatch, type RequestContext, withEtag } from '../infra/http';
import {
  Caller,
  Ctx,
  type KeyCaller,
  Operation,
  OperatorChange,
  OperatorStatus,
  READ,
} from '../operators';
import { PolicyService } from './policy.service';

@ApiTags('Protection')
@Controller('operator')
export class PolicyController {
  constructor(private readonly operator: PolicyService) {}

  @Operation({
    id: 'getOperator',
    summary: 'Read whether the operator’s play is open, and its policy',
    access: READ,
    returns: OperatorStatus,
    hasEtag: true,
  })
  @Get()
  async get(@Caller() caller: KeyCaller, @Res({ passthrough: true }) reply: FastifyReply) {
    return withEtag(reply, await this.operator.get(caller.operatorId));
  }

  @Operation({
    id: 'changeOperator',
    summary: 'Close or reopen all of the operator’s play, or set its policy',
    description: 'Rounds under way can still be finished.',
    access: { scope: 'policy' },
    returns: OperatorStatus,
    refusals: ['precondition_failed'],
  })
  @Patch()
  change(
    @Caller() caller: KeyCaller,
    @Body() change: OperatorChange,
    @Ctx() ctx: RequestContext,
    @IfMatch() ifMatch?: string,
  ) {
    return this.operator.change(caller, change, ctx, ifMatch);
  }
}
