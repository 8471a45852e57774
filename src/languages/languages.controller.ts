import { Body, Controller, Delete, Get, Patch, Put, Query } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import { ApiTags } from '@nestjs/swagger';
import { Path } from '../infra/http';
import { Caller, type KeyCaller, Operation, OptionalReason, READ } from '../operators';
import {
  LanguageChange,
  LanguageList,
  languageTag,
  LanguageView,
  NewLanguage,
} from './language.dto';
import { LanguagesService, MAX_LANGUAGE_BYTES } from './languages.service';

const Locale = () => Path('locale', languageTag, 'A language tag, such as `fr` or `de-AT`.');

/** Some programs write each character outside ASCII as an escape, which can be three times as long. */
const LARGE_BODY = { bodyLimit: 4 * MAX_LANGUAGE_BYTES };

@ApiTags('Languages')
@Controller()
export class LanguagesController {
  constructor(private readonly languages: LanguagesService) {}

  @Operation({
    id: 'listLanguages',
    summary: 'List the built-in languages and the operator’s own',
    access: READ,
    returns: LanguageList,
  })
  @Get('languages')
  list(@Caller() caller: KeyCaller) {
    return this.languages.list(caller.operatorId);
  }

  @Operation({
    id: 'getLanguage',
    summary: 'Read the sentences of a language',
    description: 'The `builtInSentences` of `en` are the source for a translation.',
    access: READ,
    returns: LanguageView,
    refusals: ['not_found'],
  })
  @Get('languages/:locale')
  get(@Caller() caller: KeyCaller, @Locale() locale: string) {
    return this.languages.get(caller.operatorId, locale);
  }

  @Operation({
    id: 'saveLanguage',
    summary: 'Upload a language, in place of the operator’s earlier sentences in it',
    description: 'If one sentence is refused, nothing is saved. `errors` names each such sentence.',
    access: { scope: 'tables' },
    returns: LanguageView,
  })
  @RouteConfig(LARGE_BODY)
  @Put('languages/:locale')
  save(
    @Caller() caller: KeyCaller,
    @Locale() locale: string,
    @Body() { sentences }: NewLanguage,
    @Query() { reason }: OptionalReason,
  ) {
    return this.languages.save(caller, locale, sentences, reason);
  }

  @Operation({
    id: 'changeLanguage',
    summary: 'Set or remove single sentences of any language',
    access: { scope: 'tables' },
    returns: LanguageView,
  })
  @RouteConfig(LARGE_BODY)
  @Patch('languages/:locale')
  change(
    @Caller() caller: KeyCaller,
    @Locale() locale: string,
    @Body() change: LanguageChange,
    @Query() { reason }: OptionalReason,
  ) {
    return this.languages.change(caller, locale, change, reason);
  }

  @Operation({
    id: 'deleteLanguage',
    summary: 'Remove all of the operator’s sentences in a language',
    description: 'A built-in language keeps Ventuno’s sentences.',
    access: { scope: 'tables' },
    status: 204,
    refusals: ['not_found'],
  })
  @Delete('languages/:locale')
  delete(
    @Caller() caller: KeyCaller,
    @Locale() locale: string,
    @Query() { reason }: OptionalReason,
  ) {
    return this.languages.delete(caller, locale, reason);
  }
}
