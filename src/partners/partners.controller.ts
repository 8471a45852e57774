import { Body, Controller, Get, Patch, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { PageQuery, Path, PeriodQuery, type RequestContext } from '../infra/http';
import { slug } from '../infra/validation';
import {
  type Access,
  Caller,
  Ctx,
  type KeyCaller,
  Operation,
  OperatorStatus,
  type Scope,
} from '../operators';
import { PartnerReportService } from './partner-report.service';
import { NewOperator, OperatorPage, PartnerReport, Suspension } from './partner.dto';
import { PartnersService } from './partners.service';

const asPartner = (scope: Scope): Access => ({ scope, needsPartner: true, actsOn: 'partner' });

@ApiTags('Partners')
@Controller()
export class PartnersController {
  constructor(
    private readonly partners: PartnersService,
    private readonly reports: PartnerReportService,
  ) {}

  @Operation({
    id: 'createOperator',
    summary: 'Make an operator that belongs to the caller’s partner',
    description: 'Then send the header `Ventuno-Operator` to use any route for that operator.',
    access: asPartner('operators'),
    status: 201,
    returns: OperatorStatus,
    refusals: ['already_exists', 'limit_exceeded'],
  })
  @Post('operators')
  create(@Caller() caller: KeyCaller, @Body() { id }: NewOperator) {
    return this.partners.createOperator(caller, id);
  }

  @Operation({
    id: 'listOperators',
    summary: 'List the partner’s operators',
    access: asPartner('read'),
    returns: OperatorPage,
  })
  @Get('operators')
  list(@Caller() caller: KeyCaller, @Query() query: PageQuery) {
    return this.partners.list(caller, query);
  }

  @Operation({
    id: 'suspendOperator',
    summary: 'Suspend an operator, or end its suspension',
    description:
      'A suspension only stops new bets. Payouts, reports and the operator’s keys go on working.',
    access: asPartner('operators'),
    returns: OperatorStatus,
    refusals: ['not_found'],
  })
  @Patch('operators/:operatorId')
  suspend(
    @Caller() caller: KeyCaller,
    @Path('operatorId', slug('roma-casino'), 'The operator.') id: string,
    @Body() suspension: Suspension,
  ) {
    return this.partners.suspend(caller, id, suspension);
  }

  @Operation({
    id: 'getPartnerReport',
    summary: 'Read the revenue and status of all of the partner’s operators',
    access: asPartner('read'),
    returns: PartnerReport,
  })
  @Get('partner/report')
  report(@Caller() caller: KeyCaller, @Ctx() ctx: RequestContext, @Query() query: PeriodQuery) {
    return this.reports.report(caller, ctx, query);
  }
}
