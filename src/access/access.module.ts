import { Global, Module } from '@nestjs/common';
import { ChangesService } from './changes.service';
import { KeysRepository } from './keys.repository';
import { KeysService } from './keys.service';
import { OperatorController } from './operator.controller';
import { OperatorsRepository } from './operators.repository';
import { OperatorsService } from './operators.service';
import { RateLimiter } from './rate-limiter';
import { Strangers } from './strangers';

/** Global, since every module records changes. */
@Global()
@Module({
  controllers: [OperatorController],
  providers: [
    KeysRepository,
    OperatorsRepository,
    ChangesService,
    KeysService,
    OperatorsService,
    RateLimiter,
    Strangers,
  ],
  exports: [ChangesService, KeysService, OperatorsService, RateLimiter, Strangers],
})
export class AccessModule {}
