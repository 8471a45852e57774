import { Module } from '@nestjs/common';
import { KeysRepository } from './keys.repository';
import { KeysService } from './keys.service';
import { OperatorController } from './operator.controller';
import { OperatorsRepository } from './operators.repository';
import { OperatorsService } from './operators.service';
import { RateLimiter } from './rate-limiter';
import { Strangers } from './strangers';

@Module({
  controllers: [OperatorController],
  providers: [
    KeysRepository,
    OperatorsRepository,
    KeysService,
    OperatorsService,
    RateLimiter,
    Strangers,
  ],
  exports: [KeysService, OperatorsService, RateLimiter, Strangers],
})
export class AccessModule {}
