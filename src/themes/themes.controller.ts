import { Body, Controller, Delete, Get, Put, Query, Res } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { IfMatch, PageQuery, Path, withEtag } from '../infra/http';
import { Caller, type KeyCaller, Operation, OptionalReason, READ } from '../operators';
import { themeId, ThemePage, ThemeView } from './theme.dto';
import { ThemesService } from './themes.service';

const ThemeId = () => Path('themeId', themeId, 'The operator’s name for the theme.');

@ApiTags('Themes')
@Controller('themes')
export class ThemesController {
  constructor(private readonly themes: ThemesService) {}

  @Operation({ id: 'listThemes', summary: 'List themes', access: READ, returns: ThemePage })
  @Get()
  list(@Caller() caller: KeyCaller, @Query() query: PageQuery) {
    return this.themes.list(caller.operatorId, query);
  }

  @Operation({
    id: 'saveTheme',
    summary: 'Create or replace a theme',
    description:
      'A field that is left out is removed. Colours that cannot be read are refused, with their contrast.',
    access: { scope: 'tables' },
    returns: ThemeView,
    refusals: ['precondition_failed', 'invalid_theme'],
  })
  @RouteConfig({ bodyLimit: 2 ** 20 })
  @Put(':themeId')
  save(
    @Caller() caller: KeyCaller,
    @ThemeId() id: string,
    @Body() theme: ThemeView,
    @Query() { reason }: OptionalReason,
    @IfMatch() ifMatch?: string,
  ) {
    return this.themes.save(caller, id, theme, reason, ifMatch);
  }

  @Operation({
    id: 'getTheme',
    summary: 'Read a theme',
    access: READ,
    returns: ThemeView,
    hasEtag: true,
    refusals: ['not_found'],
  })
  @Get(':themeId')
  async get(
    @Caller() caller: KeyCaller,
    @ThemeId() id: string,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    return withEtag(reply, await this.themes.get(caller.operatorId, id));
  }

  @Operation({
    id: 'deleteTheme',
    summary: 'Delete a theme that no table has',
    description: 'A session that chose the theme goes on with its table’s theme.',
    access: { scope: 'tables' },
    status: 204,
    refusals: ['not_found', 'theme_in_use'],
  })
  @Delete(':themeId')
  delete(@Caller() caller: KeyCaller, @ThemeId() id: string, @Query() { reason }: OptionalReason) {
    return this.themes.delete(caller, id, reason);
  }
}
