import { Body, Controller, Get, Patch, Post, Put, Query, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { answerPut, IfMatch, Path, type RequestContext, withEtag, withId } from '../infra/http';
import { tableId } from '../infra/validation';
import { Caller, Ctx, type KeyCaller, LOBBY, Operation } from '../operators';
import { NewTable, TableChange, TablePage, TableSearch, TableSetup, TableView } from './table.dto';
import { TablesService } from './tables.service';

const TableId = () => Path('tableId', tableId, 'The table.');

@ApiTags('Tables')
@Controller('tables')
export class TablesController {
  constructor(private readonly tables: TablesService) {}

  @Operation({
    id: 'createTable',
    summary: 'Create a table',
    access: { scope: 'tables' },
    status: 201,
    returns: TableView,
    refusals: ['not_found', 'already_exists', 'invalid_table', 'invalid_theme'],
  })
  @Post()
  create(@Caller() caller: KeyCaller, @Body() table: NewTable, @Ctx() ctx: RequestContext) {
    return this.tables.create(caller, table, ctx);
  }

  @Operation({ id: 'listTables', summary: 'List tables', access: LOBBY, returns: TablePage })
  @Get()
  list(@Caller() caller: KeyCaller, @Query() query: TableSearch) {
    return this.tables.list(caller.operatorId, query);
  }

  @Operation({
    id: 'getTable',
    summary: 'Read a table',
    access: LOBBY,
    returns: TableView,
    hasEtag: true,
    refusals: ['not_found'],
  })
  @Get(':tableId')
  async get(
    @Caller() caller: KeyCaller,
    @TableId() id: string,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    return withEtag(reply, await this.tables.get(caller.operatorId, id));
  }

  @Operation({
    id: 'changeTable',
    summary: 'Change, close or reopen a table',
    description: 'Rounds under way finish on the terms that they began with.',
    access: { scope: 'tables' },
    returns: TableView,
    refusals: ['not_found', 'precondition_failed', 'invalid_table', 'invalid_theme'],
  })
  @Patch(':tableId')
  change(
    @Caller() caller: KeyCaller,
    @TableId() id: string,
    @Body() change: TableChange,
    @Ctx() ctx: RequestContext,
    @IfMatch() ifMatch?: string,
  ) {
    return this.tables.change(caller, id, change, ctx, ifMatch);
  }

  @Operation({
    id: 'putTable',
    summary: 'Create a table, or make it match the body',
    description:
      'The body may be a table as a GET returns it. A field that is left out gets its default, but an existing table keeps its `status`, `mode` and `seats`. A repeat changes nothing.',
    access: { scope: 'tables' },
    returns: TableView,
    mayCreate: true,
    refusals: ['not_found', 'precondition_failed', 'invalid_table'],
  })
  @Put(':tableId')
  async put(
    @Caller() caller: KeyCaller,
    @TableId() id: string,
    @Body() table: TableSetup,
    @Ctx() ctx: RequestContext,
    @Res({ passthrough: true }) reply: FastifyReply,
    @IfMatch() ifMatch?: string,
  ) {
    return answerPut(reply, await this.tables.put(caller, withId(id, table), ctx, ifMatch));
  }
}
