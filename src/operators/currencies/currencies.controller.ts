import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { found } from '../../infra/common';
import { PageQuery, Path } from '../../infra/http';
import { currency } from '../../infra/validation';
import { Caller, type KeyCaller } from '../auth/caller';
import { LOBBY, Operation } from '../auth/operation';
import { CurrenciesService } from './currencies.service';
import { CurrencyPage, CurrencyView, NewCurrency } from './currency.dto';

@ApiTags('Tables')
@Controller('currencies')
export class CurrenciesController {
  constructor(private readonly currencies: CurrenciesService) {}

  @Operation({
    id: 'createCurrency',
    summary: 'Define the operator’s own currency, which can never be changed',
    access: { scope: 'tables' },
    status: 201,
    returns: CurrencyView,
    refusals: ['already_exists'],
  })
  @Post()
  create(@Caller() caller: KeyCaller, @Body() asked: NewCurrency) {
    return this.currencies.create(caller, asked);
  }

  @Operation({
    id: 'listCurrencies',
    summary: 'List the operator’s own currencies',
    access: LOBBY,
    returns: CurrencyPage,
  })
  @Get()
  list(@Caller() caller: KeyCaller, @Query() query: PageQuery) {
    return this.currencies.list(caller.operatorId, query);
  }

  @Operation({
    id: 'getCurrency',
    summary: 'Read how many decimals a currency has',
    access: LOBBY,
    returns: CurrencyView,
    refusals: ['not_found'],
  })
  @Get(':currency')
  async get(@Caller() caller: KeyCaller, @Path('currency', currency, 'The code.') code: string) {
    return found(await this.currencies.find(caller.operatorId, code), `currency ${code}`);
  }
}
