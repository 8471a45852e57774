import { Global, Module } from '@nestjs/common';
import { FailedAuthThrottle } from './auth/failed-auth-throttle';
import { RateLimiter } from './auth/rate-limiter';
import { ChangesService } from './changes.service';
import { CurrenciesController } from './currencies/currencies.controller';
import { CurrenciesService } from './currencies/currencies.service';
import { KeysController } from './keys/keys.controller';
import { KeysRepository } from './keys/keys.repository';
import { KeysService } from './keys/keys.service';
import { PartnerCopiesService } from './keys/partner-copies.service';
import { RevocationsService } from './keys/revocations.service';
import { OperatorsService } from './operators.service';

const EXPORTED = [
  ChangesService,
  CurrenciesService,
  KeysRepository,
  KeysService,
  PartnerCopiesService,
  RevocationsService,
  OperatorsService,
  RateLimiter,
  FailedAuthThrottle,
];

/** Global, since every module records changes. */
@Global()
@Module({
  controllers: [KeysController, CurrenciesController],
  providers: EXPORTED,
  exports: EXPORTED,
})
export class OperatorsModule {}
