import { Body, Controller, Get, Patch, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Path, type RequestContext } from '../infra/http';
import { tableId } from '../infra/validation';
import { Caller, Ctx, type KeyCaller, Operation, READ } from '../operators';
import { NewTable, TableChange, TablePage, TableSearch, TableView } from './table.dto';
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

  @Operation({ id: 'listTables', summary: 'List tables', access: READ, returns: TablePage })
  @Get()
  list(@Caller() caller: KeyCaller, @Query() query: TableSearch) {
    return this.tables.list(caller.operatorId, query);
  }

  @Operation({
    id: 'getTable',
    summary: 'Read a table',
    access: READ,
    returns: TableView,
    refusals: ['not_found'],
  })
  @Get(':tableId')
  get(@Caller() caller: KeyCaller, @TableId() id: string) {
    return this.tables.get(caller.operatorId, id);
  }

  @Operation({
    id: 'changeTable',
    summary: 'Change, close or reopen a table',
    description: 'Rounds under way finish on the terms that they began with.',
    access: { scope: 'tables' },
    returns: TableView,
    refusals: ['not_found', 'invalid_table', 'invalid_theme'],
  })
  @Patch(':tableId')
  change(
    @Caller() caller: KeyCaller,
    @TableId() id: string,
    @Body() change: TableChange,
    @Ctx() ctx: RequestContext,
  ) {
    return this.tables.change(caller, id, change, ctx);
  }
}
