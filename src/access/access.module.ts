import { Global, Module } from '@nestjs/common';
import { ChangesService } from './changes.service';
import { CurrenciesController } from './currencies.controller';
import { CurrenciesRepository } from './currencies.repository';
import { CurrenciesService } from './currencies.service';
import { KeysController } from './keys.controller';
import { KeysRepository } from './keys.repository';
import { KeysService } from './keys.service';
import { OperatorsRepository } from './operators.repository';
import { OperatorsService } from './operators.service';
import { RateLimiter } from './rate-limiter';
import { RevocationsService } from './revocations.service';
import { Strangers } from './strangers';

const EXPORTED = [
  ChangesService,
  CurrenciesService,
  KeysRepository,
  KeysService,
  OperatorsRepository,
  OperatorsService,
  RateLimiter,
  Strangers,
];

/** Global, since every module records changes. */
@Global()
@Module({
  controllers: [KeysController, CurrenciesController],
  providers: [...EXPORTED, CurrenciesRepository, RevocationsService],
  exports: EXPORTED,
})
export class AccessModule {}
