import { Module } from '@nestjs/common';
import { KeysService } from './keys.service';
import { OperatorController } from './operator.controller';
import { OperatorsService } from './operators.service';
import { RateLimiter } from './rate-limiter';
import { Strangers } from './strangers';

@Module({
  controllers: [OperatorController],
  providers: [KeysService, OperatorsService, RateLimiter, Strangers],
  exports: [KeysService, OperatorsService, RateLimiter, Strangers],
})
export class AccessModule {}
