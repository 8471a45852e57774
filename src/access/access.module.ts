import { Module } from '@nestjs/common';
import { Keys } from './keys';
import { OperatorController } from './operator.controller';
import { Operators } from './operators';
import { RateLimiter } from './rate-limiter';
import { Strangers } from './strangers';

@Module({
  controllers: [OperatorController],
  providers: [Keys, Operators, RateLimiter, Strangers],
  exports: [Keys, Operators, RateLimiter, Strangers],
})
export class AccessModule {}
