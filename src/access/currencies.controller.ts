import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { PageQuery } from '../platform/http/paging';
import { Caller, type KeyCaller } from './caller';
import { CurrenciesService } from './currencies.service';
import { CurrencyPage, CurrencyView, NewCurrency } from './currency.dto';
import { ANY_KEY, Operation, withScope } from './operation';

@ApiTags('Tables')
@Controller('currencies')
export class CurrenciesController {
  constructor(private readonly currencies: CurrenciesService) {}

  @Operation({
    id: 'createCurrency',
    summary: 'Define a currency of the operator’s own, for good',
    ...withScope('tables'),
    status: 201,
    returns: CurrencyView,
    refusals: ['already_exists'],
  })
  @Post()
  create(@Caller() caller: KeyCaller, @Body() currency: NewCurrency) {
    return this.currencies.create(caller, currency);
  }

  @Operation({
    id: 'listCurrencies',
    summary: 'List the operator’s own currencies',
    callers: ANY_KEY,
    returns: CurrencyPage,
  })
  @Get()
  list(@Caller() caller: KeyCaller, @Query() query: PageQuery) {
    return this.currencies.list(caller.operatorId, query);
  }
}
