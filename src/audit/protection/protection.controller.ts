import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { CSV, type RequestContext } from '../../infra/http';
import { Ctx, Operation, READ } from '../../operators';
import { ReportReader } from '../../reports';
import { PROTECTION_COLUMNS } from '../csv-columns';
import { SearchService } from '../search.service';
import {
  ProtectionEventPage,
  ProtectionFilter,
  ProtectionQuery,
  ProtectionReport,
  ProtectionSearch,
} from './protection.dto';
import { searchProtectionEvents, sumProtectionEvents } from './protection.repository';

@Controller('audit')
export class ProtectionController {
  constructor(
    private readonly reports: ReportReader,
    private readonly search: SearchService,
  ) {}

  @ApiTags('Reports')
  @Operation({
    id: 'getProtectionReport',
    summary: 'Count the exclusions begun and ended, the limits changed, and the stakes refused',
    access: READ,
    returns: ProtectionReport,
  })
  @Get('reports/protection')
  async report(
    @Ctx() ctx: RequestContext,
    @Query() query: ProtectionQuery,
  ): Promise<ProtectionReport> {
    const { layout, totals } = await this.reports.read(ctx, query, async (tx) => ({
      totals: await sumProtectionEvents(tx, ctx.operatorId, query),
    }));
    return { ...layout.period, totals };
  }

  @ApiTags('Audit')
  @Operation({
    id: 'searchProtectionEvents',
    summary:
      'List the exclusions, changes of limits and refused stakes that the protection report counts',
    description: 'A field that does not apply to an event is null.',
    access: READ,
    returns: ProtectionEventPage,
  })
  @Get('protection-events')
  events(@Ctx() ctx: RequestContext, @Query() query: ProtectionSearch) {
    return this.search.page(ctx, query, searchProtectionEvents);
  }

  @ApiTags('Audit')
  @Operation({
    id: 'downloadProtectionEvents',
    summary: 'Download every protection event of a search as CSV',
    access: READ,
    returns: CSV,
  })
  @Get('protection-events.csv')
  download(@Ctx() ctx: RequestContext, @Query() filter: ProtectionFilter) {
    const file = { name: 'protection-events', columns: PROTECTION_COLUMNS };
    return this.search.download(ctx, filter, file, searchProtectionEvents);
  }
}
